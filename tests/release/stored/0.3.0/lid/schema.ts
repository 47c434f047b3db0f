import type { Result } from "pot";
export interface LidSettings { hinged?: boolean }
export interface OpenRequest { method: "lid/open" }
export interface OpenResult extends Result { open: boolean }
