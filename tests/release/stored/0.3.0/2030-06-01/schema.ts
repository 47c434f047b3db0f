export interface Result { _meta?: { [key: string]: unknown } }
export interface PourRequest { method: "pour"; params: { cupCount: number } }
export interface PourResult extends Result {
  /** @deprecated Since 2030-06-01 (SEP-1). */
  spilled: boolean;
  secret?: string;
}
export type ClientRequest = PourRequest;
export interface Cup {
  rim: Edge;
  /** Cooks MUST warm it. */
  size: string;
  /** @deprecated Since 2030-06-01 (SEP-2). Unsafe, so it is removed on 2030-12-01. */
  handle?: boolean;
  warmMs?: number;
}
export interface Edge { gilded: boolean }
export type Size = Cup["size"];
