//! Scripts as the studio gets them: from a test in a file, or as text.

use std::sync::Arc;

use fsm_dsl::interpret::Instance;
use fsm_dsl::model::Script;
use fsm_dsl::program::Program;
use fsm_dsl::render::{Style, render_all};
use fsm_dsl::source::Sources;
use fsm_dsl::syntax::tree::ItemKind;
use fsm_dsl::syntax::{parse_file, tokenize};
use fsm_dsl::{compile_script, program_for_script};

use super::version::Version;

/// What messages call a script that stands in no file.
const PATH: &str = "script";

/// Where a script is found again after a save.
#[derive(Clone)]
pub enum Source {
    /// A test's name, and how many tests of that name come before it.
    Test(String, usize),
    Commands(String),
}

/// A script that fits a version.
pub struct Checked {
    pub script: Script,
    /// Where its spans lie.
    pub sources: Sources,
    /// The version's program, or another of that machine if the script's `given` needs it.
    pub program: Arc<Program>,
    /// The machine as the script begins.
    pub origin: Instance,
}

impl Source {
    /// One of [`Version::tests`].
    pub fn of_test(version: &Version, test: usize) -> Option<Self> {
        let name = &version.tests().nth(test)?.name;
        let namesakes = version.tests().take(test).filter(|it| it.name == *name);
        Some(Self::Test(name.clone(), namesakes.count()))
    }

    /// Reads commands, or a `test` block. Of a block, it also gives the machine that it is for.
    pub fn of_text(text: &str) -> Result<(Self, Option<String>), String> {
        let mut sources = Sources::default();
        let file = sources.add(PATH, text);
        let (text, tokens) = (&sources[file].text, tokenize(&sources, file).list);
        // A long recording is not parsed twice.
        let has_word = (tokens.iter()).any(|token| &text[token.start..token.end] == "test");
        let (tree, errors) = match has_word {
            true => parse_file(&sources, file),
            false => Default::default(),
        };
        let tests = tree.items.iter().filter_map(|item| match &item.kind {
            ItemKind::Test(test) => Some((test, item.span)),
            _ => None,
        });
        let (test, span) = match Vec::from_iter(tests)[..] {
            [] => return Ok((Self::Commands(text.clone()), None)),
            _ if !errors.is_empty() => return Err(render_all(&errors, &sources, Style::Plain)),
            [test] => test,
            ref all => return Err(format!("There are {} tests here. Load one.", all.len())),
        };
        let opening = tokens.partition_point(|token| token.start < test.machine.span.end);
        let (start, end) = (tokens[opening].end, span.end - "}".len());
        // The head is blanked, so that a mistake is shown on its own line.
        let blank = |letter| if letter == '\n' { letter } else { ' ' };
        let body = String::from_iter(text[..start].chars().map(blank)) + &text[start..end];
        Ok((Self::Commands(body), Some(test.machine.text.clone())))
    }

    /// The script for a version, or else its errors.
    pub fn compile(&self, version: &Version) -> Result<Checked, String> {
        let compilation = &version.compilation;
        let mut sources = compilation.sources.clone();
        let script = match self {
            Self::Commands(text) => {
                compile_script(&version.program.machine, &mut sources, PATH, text)
            }
            Self::Test(name, nth) => {
                let test = version.tests().filter(|it| it.name == *name).nth(*nth);
                let test = test.ok_or_else(|| format!("there is no test “{name}”"))?;
                let mut items = compilation.trees[test.span.file].items.iter();
                let item = items.find(|item| item.span.contains(test.span));
                let errors = compilation.diagnostics.iter().filter(|found| {
                    found.is_error() && item.is_some_and(|it| it.span.contains(found.primary.span))
                });
                match Vec::from_iter(errors.cloned()) {
                    errors if errors.is_empty() => Ok(test.script.clone()),
                    errors => Err(errors),
                }
            }
        };
        let show = |errors: &[_]| render_all(errors, &sources, Style::Plain);
        let script = script.map_err(|errors| show(&errors))?;
        let program = program_for_script(&version.program, &script, &sources);
        Ok(Checked {
            origin: Instance::given(&program, &script).map_err(|error| show(&[error]))?,
            program,
            script,
            sources,
        })
    }
}
