//! How much input the compiler takes. Each limit is far above real use, and past it the refusal
//! is an `error[limit]`.

/// The bytes of one file or script.
pub const FILE_BYTES: usize = 8 << 20;

/// How deep brackets of all kinds nest. Each `else if` counts as one more level.
pub const NESTING: usize = 64;

/// How deep the operators of one expression nest. Each `+` of a sum is one more level, while a
/// chain of `&&` or of `||` is one level however long it is.
pub const EXPRESSION_DEPTH: usize = 128;

/// How many events one search can set off, counting those that raised events raise in turn.
pub const RAISED_EVENTS: usize = 1024;

/// The syntax errors that are shown for one file.
pub const SYNTAX_ERRORS: usize = 100;

/// The errors and warnings that are shown for one compilation, errors first.
pub const DIAGNOSTICS: usize = 1000;

/// The files that one compilation reads through `import`.
pub const IMPORTED_FILES: usize = 1024;

/// The machines, and the types at the top of files, in one compilation. Each machine's module
/// names each such enum.
pub const DEFINITIONS: usize = 2048;

/// The regions of one state. Each move into it enters them all.
pub const REGIONS: usize = 256;

/// How many ancestors a machine has through `extends`.
pub const ANCESTORS: usize = 32;

/// The bytes that all heirs of one compilation inherit, a base counting once for each heir, and an
/// abstract state once for each state that extends it.
pub const INHERITED_BYTES: usize = 8 << 20;

/// How deep the operators of an expression nest once each `let` in it is written out, and the
/// statements of a `fn` or a sequence once each call is.
pub const EXPANDED_DEPTH: usize = 160;

/// How many parts an expression gains when each `let` in it is written out, a target when
/// each choice is, and a `fn` when each call is.
pub const EXPANDED_SIZE: usize = 10_000;

/// How many parts all the targets of one machine gain together when each choice is written out.
pub const EXPANDED_TARGETS: usize = 1_000_000;

/// The steps of one script: over four hours of `wait`.
pub const SCRIPT_STEPS: u64 = 1_000_000;

/// The commands that one script runs, those of a `repeat` counting once for each round.
pub const SCRIPT_COMMANDS: u64 = 10_000_000;

/// A script's highest `rate`. Up to it, rounding a tick to microseconds adds less than 1%.
pub const SCRIPT_RATE: u64 = 10_000;

/// The work that each design check may do on a machine, in steps of a decision diagram. Past it,
/// what is left undecided draws a `warning[unproved]` and not an error.
pub const CHECK_WORK: u64 = 1_000_000;

/// What each state and each rule adds to [`CHECK_WORK`].
pub const CHECK_WORK_PER_PART: u64 = 10_000;

/// The most work that a check gets however large the machine is.
pub const CHECK_WORK_CEILING: u64 = 6_000_000;

/// How many times the usual work `fsm check --thorough` allows.
pub const THOROUGH_FACTOR: u64 = 50;

/// The nodes of one machine's decision diagrams, which then take under a gigabyte. Past it, the
/// checks are out of work.
pub const CHECK_NODES: u32 = 16_000_000;

/// The queries in one expression, once each `let` in it is written out. Each may nest the next.
pub const ASKINGS: usize = 64;

/// The parameters of a query. Rust compares no longer tuple.
pub const QUERY_PARAMETERS: usize = 12;

/// The statements and steps of one `do`, each counting once for each clip that can be current there.
pub const SEQUENCE_PARTS: usize = 20_000;

/// The `let`s and parameters that are in scope at one place in a block.
pub const BLOCK_NAMES: usize = 256;

/// The states with a `pause` that can be active together. Each has a bit on the agenda.
pub const PAUSES: usize = u64::BITS as usize;
