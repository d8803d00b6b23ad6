//! One version of a blueprint's text, ready to run.

use std::boxed::Box;
use std::collections::BTreeSet;
use std::format;
use std::string::String;
use std::sync::{Arc, Mutex};
use std::vec::Vec;

use fsm_dsl::Compilation;
use fsm_dsl::diagnostic::{Code, Diagnostic};
use fsm_dsl::program::Program;
use fsm_dsl::render::{Style, render_all};
use fsm_dsl::rust::{Describer, Interface};
use fsm_dsl::source::Span;
use fsm_layout::Layout;

use super::error::Error;
use super::link::{Compiled, Wiring};
use super::lock::lock;
use crate::snapshot::names::{Names, namesakes, path};

pub(super) struct Revision {
    /// How many came before it.
    pub number: u64,
    pub program: Arc<Program>,
    pub layout: Layout,
    pub wiring: Wiring,
    pub warnings: String,
    #[cfg(feature = "studio")]
    pub shown: super::offer::Shown,
}

impl Revision {
    /// Takes the machine of this name, or with none the one that the text is evidently for.
    pub fn new(
        compiled: &Compiled,
        compilation: &Compilation,
        name: Option<&str>,
        previous: Option<&Self>,
    ) -> Result<Self, Error> {
        let sources = &compilation.sources;
        let refuse = |found: &[Diagnostic]| {
            let errors = found.iter().filter(|it| it.is_error());
            Error(render_all(errors, sources, Style::Plain))
        };
        if compilation.has_errors() {
            return Err(refuse(&compilation.diagnostics));
        }
        let program = choose(compiled, compilation, name).map_err(|error| refuse(&[error]))?;
        let program = fsm_dsl::with_separate_clocks(&program, sources);
        let describer = Describer {
            sources,
            types: &program.machine.types,
            text: intern,
        };
        let before = previous.map(|it| &*it.program.machine);
        let layout = describer.layout(&program, Interface::of(&program.machine));
        let wiring = Wiring::new(compiled, &program, &layout, before, &describer)
            .map_err(|errors| refuse(&errors))?;
        let warnings = render_all(&compilation.diagnostics, sources, Style::Plain)
            + &notes_on_new_states(compiled, &layout, previous.map(|it| &it.layout));
        Ok(Self {
            number: previous.map_or(0, |it| it.number + 1),
            #[cfg(feature = "studio")]
            shown: super::offer::Shown {
                source: fsm_dsl::attach::Source::of_live(compilation, layout.name).into(),
                ports: describer.ports(Interface::of(&program.machine)),
                form: Default::default(),
            },
            layout,
            warnings,
            program,
            wiring,
        })
    }
}

fn choose(
    compiled: &Compiled,
    compilation: &Compilation,
    name: Option<&str>,
) -> Result<Arc<Program>, Diagnostic> {
    let mut programs: Vec<_> = compilation.root_programs().map(|(_, it)| it).collect();
    let is_wanted = |found: &str| match name {
        Some(name) => found == name,
        None => compiled.kinds.iter().any(|kind| kind.name == found),
    };
    let title = match (name, programs.len()) {
        (Some(name), _) => format!("there is no machine `{name}` here"),
        (None, 0) => "there is no machine here that can run".into(),
        (None, 1) => return Ok(programs[0].clone()),
        (None, count) => {
            format!("there are {count} machines here, and it is not clear which to run")
        }
    };
    let keeps_name = |program: &&Arc<Program>| is_wanted(&program.machine.decl.name);
    if programs.iter().any(keeps_name) {
        programs.retain(keeps_name);
    } else {
        programs.retain(|program| program.machine.decl.names().any(is_wanted));
    }
    if let [program] = programs[..] {
        return Ok(program.clone());
    }
    let start = Span {
        file: compilation.roots[0],
        start: 0,
        end: 0,
    };
    Err(Diagnostic::new(Code::Name, start, title))
}

/// A line for each state that was neither compiled nor in the text before.
fn notes_on_new_states(compiled: &Compiled, layout: &Layout, before: Option<&Layout>) -> String {
    fn states(layout: &Layout) -> impl Iterator<Item = usize> {
        (0..layout.nodes.len())
            .filter(|&it| layout.nodes[it].is_state && !layout.nodes[it].is_place)
    }
    let mut known = BTreeSet::new();
    for old in compiled.kinds.iter().copied().chain(before) {
        let namesakes = namesakes(old);
        let names = Names::new(layout, &namesakes);
        known.extend(states(old).filter_map(|state| names.state(&path(old, state))));
    }
    let mut notes = String::new();
    for state in states(layout).filter(|state| !known.contains(state)) {
        let state = layout.nodes[state].name;
        notes += &format!(
            "note: Rust cannot see the new state `{state}` until the game is built again; \
             while it is active, `state()` keeps the last state that was compiled\n"
        );
    }
    notes
}

/// `active()` and `Move` give `&'static str`, so each distinct name is kept for good, once.
fn intern(text: &str) -> &'static str {
    static KEPT: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut kept = lock(&KEPT);
    kept.get(text).copied().unwrap_or_else(|| {
        let text = &*Box::leak(Box::from(text));
        kept.insert(text);
        text
    })
}
