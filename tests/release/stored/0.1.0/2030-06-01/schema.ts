export interface Result { _meta?: { [key: string]: unknown } }
export interface PourRequest { method: "pour"; params: { cupCount: number } }
export interface PourResult extends Result {
  /** @deprecated Since 2030-06-01 (SEP-1). */
  spilled: boolean;
  secret?: string;
}
export type ClientRequest = PourRequest;
