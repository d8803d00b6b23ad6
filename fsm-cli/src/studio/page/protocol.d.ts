// What the page and the server say to each other; protocol.rs is the other side.
//
// The server keeps the runs, the clock and the pause, so every tab shows the same. A page only asks:
// it sends `look` often while `is_playing`, and now and then otherwise. Time passes only while some page asks.
// `GET diagram.svg?folded=CLASS,CLASS` draws the chosen machine with those states folded.

/** The body of `POST command`. */
export interface Request {
  /** That of the design which the page shows. A command that gives a position in another is refused. */
  revision: string;
  command: Command;
  /** The steps that this tab's timeline shows. Left out or null, it fits the run. */
  window?: { from: number; to: number } | null;
  /** How many slices the timeline can tell apart, such as a third of its pixels. 400 if left out; at most 2,000. */
  slices?: number;
  /** Words that each listed enemy of the game must have. */
  filter?: string;
}

export type Command =
  | { do: "look" | "play" | "pause" }
  /** These pause, and so do `leap`, `seek`, `restart`, `choose`, `bring_back` and a load that is accepted. */
  | { do: "step" | "back" | "export" }
  | { do: "leap"; is_forward: boolean }
  | { do: "seek"; step: number }
  | { do: "speed"; speed: number }
  /** How long a clip lasts, playing or stepping; null if it ends only by its button. */
  | { do: "clip_length"; seconds: number | null }
  /** Inputs can then be set up without starting the clock. */
  | { do: "restart"; seed: string }
  /** By `MachineEntry.id`. Each machine keeps its run. */
  | { do: "choose"; machine: string }
  /**
   * A value is text, as typed: a number, `true` or `false`, or one of a menu's options. The server reads it, or complains.
   * The server starts the clock at the first touch of a machine that has never run; the page need not.
   */
  | { do: "set"; input: number; text: string }
  | { do: "fill"; event: number; field: number; text: string }
  /** With what each field's box holds now (`Reading.text` for an opaque one). If any is bad, nothing is sent. */
  | { do: "send"; event: number; payload: string[] }
  | { do: "end_clip"; clip: number }
  /** A script, a recording or a `test` block; a test goes to the machine that it is for. */
  | { do: "load"; script: string }
  | { do: "load_test"; test: number }
  /** By its position in `Design.problems`. It goes to the machine that it is for. */
  | { do: "load_evidence"; problem: number }
  /** Swaps the run with the one that it replaced; see `View.replaced`. */
  | { do: "bring_back" }
  /** By the ids in `Game`. */
  | { do: "watch"; enemy: number }
  | { do: "show_stretch"; stretch: number }
  | { do: "live" };

export type Send = (command: Command) => Promise<Reply | undefined>;

export interface Reply {
  revision: string;
  /** Null if the page has this revision. */
  design: Design | null;
  view: View | null;
  clock: Clock;
  /** What to tell the user about the run. */
  notice: string;
  /** Why this command's values were not taken. To be shown at each box until it is next changed. */
  complaints: Complaint[];
  /** Why this command did nothing, such as a script's errors. */
  refusal: string | null;
  /** The answer to `export`. */
  test: string | null;
  /** Null until a game has called. */
  game: Game | null;
}

export interface Game {
  name: string;
  is_running: boolean;
  offered: number;
  /** How many pass the filter. `enemies` has the first of those. */
  matching: number;
  enemies: Listed[];
  /** The unbroken stretches that have been watched, latest first. */
  stretches: Listed[];
  /** Whether the page shows what an enemy is doing now, or could. */
  following: "live" | "behind" | "over";
}

export interface Listed {
  id: number;
  label: string;
  remark: string;
  is_current: boolean;
}

export interface Clock {
  is_playing: boolean;
  speed: number;
  clip_seconds: number | null;
}

export type Complaint = { message: string } & (
  | { at: "input"; input: number }
  | { at: "field"; event: number; field: number }
  | { at: "seed" }
);

export interface Design {
  /** The file or folder that was opened. */
  file: string;
  problems: Problem[];
  machines: MachineEntry[];
  /** Whether the outline is the last version that could run, and not what is saved now. */
  is_stale: boolean;
  outline: Outline | null;
}

export interface MachineEntry {
  /** Its file and name; the same after a save. */
  id: string;
  /** Its name, with its file if another has that name. */
  label: string;
}

export interface Problem {
  is_error: boolean;
  title: string;
  /** `file:line`, to be shown beside the title. May be empty. */
  place: string;
  text: string;
  has_evidence: boolean;
}

export interface Outline {
  /** As in `MachineEntry`. */
  id: string;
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
  /** The range holds the default and the first marks. `step` suits the box's arrow keys too. */
  | { kind: "slider"; min: number; max: number; step: number; unit: string }
);

export interface Reading {
  /** For the box; sent back, it gives the same value. */
  text: string;
  /** For the slider; a switch's 0 or 1; a menu's position. */
  value: number | null;
  /** `text` is exact. */
  marks: { at: number; text: string; why: string }[];
}

export interface View {
  /** From `first_step` to `steps`. */
  step: number;
  /** 0, unless the oldest steps have been dropped. */
  first_step: number;
  steps: number;
  seconds: number;
  seed: string;
  is_done: boolean;
  /** The run that a load, a restart or a change in the past replaced, as in "312 steps, 5.20s". */
  replaced: string | null;
  active: string[];
  fired: string[];
  /** The classes of the states that the latest move entered, outermost first, for the camera. */
  entered: string[];
  clips: number[];
  inputs: Reading[];
  payloads: Reading[][];
  values: { kind: string; name: string; value: string }[];
  rules: { state: string; rules: { id: string; text: string; status: string; why: string }[] }[];
  /** Latest first. Empty only if nothing has happened. */
  log: { step: number; seconds: number; lines: { kind: string; text: string; remark: string }[] }[];
  /** What the log leaves out, as a sentence to put under it; empty if nothing. */
  log_omitted: string;
  timeline: Timeline;
}

/** A window on the run. Step N is drawn from N to N + 1, so a whole run is `first_step` to `steps` + 1. */
export interface Timeline {
  /** The window that was asked for, moved and cut to lie within the run. */
  from: number;
  to: number;
  /** Not cut to the window. `from` equals `to` for a state that was left within the step that entered it. */
  visits: [state: number, from: number, to: number, seconds: number][];
  /** Stretches of visits that are each shorter than a slice: how many, and to which states. To be drawn striped. */
  flurries: { row: number; from: number; to: number; visits: number; states: number[] }[];
  /** Sends within one slice are one, named as in "hit ×3, heal". */
  sends: [step: number, name: string][];
  times: [step: number, time: string][];
  /** Where a loaded script's `expect` does not hold, and why. */
  failures: [step: number, why: string][];
}
