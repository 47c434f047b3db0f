export interface Result { _meta?: { [key: string]: unknown } }
export interface PourRequest { method: "pour"; params: { cupCount?: number; strainer?: boolean } }
export interface PourResult extends Result { spilled: boolean; secret?: string }
export interface StirRequest { method: "stir" }
export type ClientRequest = PourRequest | StirRequest;
export const SPOONS = 2;
export interface Cup { rim: Rim; /** Cooks MUST warm it. */ size: number; handle?: boolean; warmSeconds?: number }
export interface Rim { gilded: boolean }
export type Size = Cup["size"];
