// Kettle: a small JSON-RPC protocol in the style of MCP, for controlling a kettle.

export const LATEST_PROTOCOL_VERSION = "2032-04-01";
export const JSONRPC_VERSION = "2.0";

export type RequestId = string | number;

/** What every successful request returns, at the least. */
export interface Result {
  _meta?: { [key: string]: unknown };
}

export type EmptyResult = Result;

export interface JSONRPCRequest {
  jsonrpc: typeof JSONRPC_VERSION;
  id: RequestId;
  method: string;
  params?: { [key: string]: unknown };
}

export interface JSONRPCNotification {
  jsonrpc: typeof JSONRPC_VERSION;
  method: string;
  params?: { [key: string]: unknown };
}

export interface JSONRPCResultResponse {
  jsonrpc: typeof JSONRPC_VERSION;
  id: RequestId;
  result: Result;
}

export interface JSONRPCErrorResponse {
  jsonrpc: typeof JSONRPC_VERSION;
  id?: RequestId;
  error: { code: number; message: string; data?: unknown };
}

export type JSONRPCMessage =
  | JSONRPCRequest
  | JSONRPCNotification
  | JSONRPCResultResponse
  | JSONRPCErrorResponse;

/** What the controller can do. */
export interface ClientCapabilities {
  display?: { unit: "celsius" | "fahrenheit" };
  /** The settings of each supported extension, by identifier. */
  extensions?: { [id: string]: object };
}

/** What the kettle can do. */
export interface ServerCapabilities {
  keepWarm?: boolean;
  /** The settings of each supported extension, by identifier. */
  extensions?: { [id: string]: object };
}

/** Opens a conversation. */
export interface HelloRequest extends JSONRPCRequest {
  method: "hello";
  params: { capabilities: ClientCapabilities };
}

export interface HelloResult extends Result {
  capabilities: ServerCapabilities;
}

/** Heat to a temperature. */
export interface Temperature {
  kind: "temperature";
  /**
   * @minimum 40
   * @maximum 100
   */
  celsius: number;
}

/** Heat to whatever suits a tea. */
export interface Preset {
  kind: "preset";
  tea: "black" | "green" | string;
}

/** Heat to what the last request asked for. */
export interface Again {
  kind: "again";
}

export type Target = Temperature | Preset | Again;

/** Starts heating. The kettle MUST refuse when it is empty. */
export interface BoilRequest extends JSONRPCRequest {
  method: "kettle/boil";
  params: {
    target: Target;
    /**
     * How long to hold the temperature; `null` holds it until the kettle is lifted.
     * @format int
     */
    keepWarmSeconds?: number | null;
  };
}

export interface BoilResult extends Result {
  /** The expected wait. */
  etaSeconds: number;
}

/** The water has reached its target. */
export interface BoiledNotification extends JSONRPCNotification {
  method: "notifications/boiled";
  params: { celsius: number };
}

export type ClientRequest = HelloRequest | BoilRequest;
export type ServerNotification = BoiledNotification;
