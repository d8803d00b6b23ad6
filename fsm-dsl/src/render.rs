//! A [`Diagnostic`] as text in the manner of rustc.

use annotate_snippets::{
    AnnotationKind, Element, Group, Origin, Renderer, Snippet, normalize_untrusted_str as printable,
};

use fsm_dsl_ir::diagnostic::{Code, Diagnostic, Label, Level};
use fsm_dsl_ir::source::Sources;

/// Places further apart get a snippet each, so that a message costs what it shows and not what
/// lies between.
const SNIPPET_REACH: usize = 4096;

/// A longer line is not shown, since that would take time for all of it, once for each message.
const LONGEST_LINE: usize = 4096;

/// Whether the text carries colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Bare text.
    Plain,
    /// With ANSI escapes, for a terminal.
    Coloured,
}

/// One diagnostic, ending in a line break.
///
/// Its evidence comes last and has no gutter, so that it can be pasted as it stands.
pub fn render(diagnostic: &Diagnostic, sources: &Sources, style: Style) -> String {
    let level = match diagnostic.code.level() {
        Level::Error => annotate_snippets::Level::ERROR,
        Level::Warning => annotate_snippets::Level::WARNING,
    };
    let title = level
        .primary_title(&diagnostic.title)
        .id(diagnostic.code.name());
    let notes = diagnostic
        .notes
        .iter()
        .map(|note| annotate_snippets::Level::NOTE.message(printable(note)));
    let help = diagnostic
        .help
        .iter()
        .map(|help| annotate_snippets::Level::HELP.message(printable(help)));
    let evidence = diagnostic.evidence.iter().map(|_| {
        annotate_snippets::Level::NOTE
            .with_name("evidence")
            .message("this script shows it, under `fsm run` or in a `test`:")
    });
    let group = Group::with_title(title)
        .elements(snippets(diagnostic, sources))
        .elements(notes.chain(help).chain(evidence));

    let renderer = match style {
        Style::Plain => Renderer::plain(),
        Style::Coloured => Renderer::styled(),
    };
    let mut text = renderer.render(&[group]) + "\n";
    for line in diagnostic.evidence.iter().flat_map(|script| script.lines()) {
        text += &format!("        {}\n", printable(line));
    }
    text
}

/// Several diagnostics, with an empty line between them.
pub fn render_all<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    sources: &Sources,
    style: Style,
) -> String {
    let texts: Vec<String> = diagnostics
        .into_iter()
        .map(|diagnostic| render(diagnostic, sources, style))
        .collect();
    texts.join("\n")
}

/// The places of a diagnostic, those near each other together, and the primary one first.
fn snippets<'a>(diagnostic: &'a Diagnostic, sources: &'a Sources) -> Vec<Element<'a>> {
    let related = diagnostic
        .related
        .iter()
        .map(|label| (AnnotationKind::Context, label));
    let mut places = vec![(AnnotationKind::Primary, &diagnostic.primary)];
    places.extend(related);
    // A file that could not be read has no line to show.
    places.retain(|(_, label)| {
        diagnostic.code != Code::File || !sources[label.span.file].text.is_empty()
    });
    places.sort_by_key(|(_, label)| label.span);

    let mut groups: Vec<_> = places
        .chunk_by(|(_, a), (_, b)| {
            a.span.file == b.span.file && b.span.start <= a.span.end + SNIPPET_REACH
        })
        .collect();
    groups.sort_by_key(|group| {
        group
            .iter()
            .all(|(kind, _)| *kind != AnnotationKind::Primary)
    });
    groups
        .into_iter()
        .flat_map(|group| snippet(group, sources))
        .collect()
}

/// The whole lines under sorted places of one file.
fn snippet<'a>(places: &[(AnnotationKind, &'a Label)], sources: &'a Sources) -> Vec<Element<'a>> {
    let first = places[0].1.span;
    let file = &sources[first.file];
    let last = places
        .iter()
        .fold(first.end, |last, (_, label)| last.max(label.span.end));

    // The end of a file is shown on its last line that has text to look at.
    let shown = file.text.trim_end_matches('\n');
    let clamp = |offset: usize| offset.min(shown.len());
    let start = shown[..clamp(first.start)]
        .rfind('\n')
        .map_or(0, |at| at + 1);
    let end = shown[clamp(last)..]
        .find('\n')
        .map_or(shown.len(), |at| clamp(last) + at);

    let path = printable(&file.path.to_string_lossy());
    if shown[start..end]
        .lines()
        .any(|line| line.len() > LONGEST_LINE)
    {
        let mut places = places.to_vec();
        places.sort_by_key(|(kind, _)| *kind != AnnotationKind::Primary);
        let bare = places.into_iter().flat_map(|(_, label)| {
            let at = file.position(label.span.start);
            let origin = Origin::path(path.clone())
                .line(at.line)
                .char_column(at.column);
            let text = annotate_snippets::Level::NOTE
                .with_name("here")
                .message(printable(&label.text));
            [
                Some(origin.into()),
                (!label.text.is_empty()).then(|| text.into()),
            ]
        });
        return bare.flatten().collect();
    }

    let annotations = places.iter().map(|(kind, label)| {
        kind.span(clamp(label.span.start) - start..clamp(label.span.end) - start)
            .label((!label.text.is_empty()).then(|| printable(&label.text)))
    });
    let snippet = Snippet::source(&shown[start..end])
        .path(path)
        .line_start(file.position(start).line)
        .annotations(annotations);
    vec![snippet.into()]
}

#[cfg(test)]
mod tests {
    use super::{Style, render};
    use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
    use fsm_dsl_ir::source::{FileId, Sources, Span};

    fn find(sources: &Sources, file: FileId, text: &str) -> Span {
        let start = sources[file].text.find(text).unwrap();
        let end = start + text.len();
        Span { file, start, end }
    }

    #[test]
    fn shows_every_part() {
        let mut sources = Sources::default();
        let base = sources.add("base.fsm", "machine Base {\n    input é: f32\n}\n");
        let heir = sources.add(
            "heir.fsm",
            "state A {\n\twhen é < 2 -> B\n}\n\n\nstate B { when é >= 2 -> A }\n",
        );
        let diagnostic = Diagnostic::new(
            Code::Flicker,
            find(&sources, heir, "é >= 2"),
            "`A` and `B` trade places",
        )
        .label("and back")
        .related(find(&sources, base, "é"), "declared here")
        .related(find(&sources, heir, "é < 2"), "there")
        .note("one\ntwo")
        .help("use a latch")
        .evidence("set é = 1.9\ntick\n");
        insta::assert_snapshot!(render(&diagnostic, &sources, Style::Plain), @r"
        warning[flicker]: `A` and `B` trade places
         --> heir.fsm:6:16
          |
        2 |     when é < 2 -> B
          |          ----- there
        ...
        6 | state B { when é >= 2 -> A }
          |                ^^^^^^ and back
          |
         ::: base.fsm:2:11
          |
        2 |     input é: f32
          |           - declared here
          |
          = note: one
                  two
          = help: use a latch
          = evidence: this script shows it, under `fsm run` or in a `test`:
                set é = 1.9
                tick
        ");
    }

    #[test]
    fn only_the_coloured_style_has_escapes() {
        let mut sources = Sources::default();
        let file = sources.add("\x1b.fsm", "a \x1b[2J");
        let diagnostic = Diagnostic::new(Code::Syntax, find(&sources, file, "a"), "\x1b")
            .label("\x1b")
            .note("\x1b")
            .help("\x1b")
            .evidence("\x1b");
        assert!(!render(&diagnostic, &sources, Style::Plain).contains('\x1b'));
        assert!(render(&diagnostic, &sources, Style::Coloured).contains('\x1b'));
    }

    #[test]
    fn any_span_of_any_text_is_shown_at_its_line() {
        let mut random = fastrand::Rng::with_seed(1);
        let long = "龍é ".repeat(60);
        let pieces = ["a", " ", "\t", "\n", "\r", "é", "龍", "\u{301}", &long];
        for _ in 0..1000 {
            let text: String = (0..random.usize(..10))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            let mut sources = Sources::default();
            let file = sources.add("a.fsm", &text);
            let text = &sources[file].text;
            let mut span = || {
                let mut ends =
                    [(); 2].map(|()| text.floor_char_boundary(random.usize(..=text.len())));
                ends.sort_unstable();
                let [start, end] = ends;
                Span { file, start, end }
            };
            let primary = span();
            let diagnostic = Diagnostic::new(Code::Syntax, primary, "bad").related(span(), "too");
            let shown = render(&diagnostic, &sources, Style::Plain);
            if primary.start < text.trim_end_matches('\n').len() {
                let place = format!("--> a.fsm:{}:", sources.position(primary).line);
                assert!(shown.contains(&place), "{text:?} {primary:?}\n{shown}");
            }
        }
    }
}
