// The extension com.example/steam, for kettles with a valve.

import type { JSONRPCRequest, Result } from "kettle";

/** What either side declares under the extension's identifier. */
export interface SteamSettings {
  /** @minimum 0 */
  maxBar?: number;
}

/** Opens the valve. */
export type VentRequest = JSONRPCRequest & {
  method: "steam/vent";
  params: { seconds: number };
};

export type VentResult = Result & { bar: number };
