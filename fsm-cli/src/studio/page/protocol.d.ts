// What the page and the server say to each other; protocol.rs is the other side.

export type Command =
  | { do: "look" | "step" | "back" | "export" }
  | { do: "leap"; is_forward: boolean }
  | { do: "play"; micros: number; clip_micros: number | null }
  | { do: "seek"; step: number }
  | { do: "restart"; seed: string }
  | { do: "choose"; machine: string }
  | { do: "set"; input: number; value: number }
  | { do: "fill"; event: number; field: number; value: number }
  | { do: "send"; event: number }
  | { do: "end_clip"; clip: number }
  | { do: "load"; script: string }
  | { do: "load_test"; test: number };

export type Send = (command: Command) => Promise<Reply | undefined>;

export interface Reply {
  revision: string;
  design: Design | null;
  view: View | null;
  notice: string;
  has_stopped: boolean;
  refusal: string | null;
  test: string | null;
}

export interface Design {
  file: string;
  problems: Problem[];
  machines: string[];
  is_stale: boolean;
  outline: Outline | null;
}

export interface Problem {
  is_error: boolean;
  title: string;
  text: string;
  evidence: string | null;
  machine: string | null;
}

export interface Outline {
  name: string;
  uses_chance: boolean;
  inputs: Control[];
  events: { name: string; doc: string; fields: Control[] }[];
  clips: { clip: number; name: string }[];
  states: { name: string; row: number }[];
  rows: string[];
  tests: string[];
}

export type Control = { name: string; doc: string } & (
  | { kind: "switch" | "opaque" }
  | { kind: "menu"; options: string[] }
  | { kind: "slider"; min: number; max: number; step: number; unit: string }
);

export interface Reading {
  value: number | null;
  marks: { at: number; why: string }[];
}

export interface View {
  step: number;
  steps: number;
  seconds: number;
  seed: string;
  is_done: boolean;
  active: string[];
  fired: string[];
  clips: number[];
  inputs: Reading[];
  payloads: Reading[][];
  values: { kind: string; name: string; value: string }[];
  rules: { state: string; rules: { id: string; text: string; status: string; why: string }[] }[];
  log: { step: number; seconds: number; lines: { kind: string; text: string; remark: string }[] }[];
  timeline: {
    width: number;
    visits: [state: number, from: number, to: number][];
    sends: [step: number, name: string][];
    times: [step: number, time: string][];
  };
}
