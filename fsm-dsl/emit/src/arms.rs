//! A `match` in which no two arms are alike, and the comments that stand in its arms.

use std::collections::HashMap;

/// What begins a comment on a rule. It has a line to itself, and stands where a statement could.
pub const COMMENT: &str = "// ";

/// The body of an arm that does nothing.
pub(super) const NOTHING: &str = "{\n}";

/// One arm.
pub(super) struct Arm<P = String> {
    /// The alternatives of its pattern.
    pub patterns: Vec<P>,
    pub guard: Option<String>,
    pub body: String,
}

impl<P> Arm<P> {
    pub fn new(patterns: impl IntoIterator<Item = P>, body: String) -> Self {
        Self {
            patterns: patterns.into_iter().collect(),
            guard: None,
            body,
        }
    }
}

/// Prints a comment, escaping all that could end it or hide what follows.
pub(super) fn comment(out: &mut String, text: &str) {
    out.push('\n');
    out.push_str(COMMENT);
    for letter in text.chars() {
        match letter {
            '\\' | '\'' | '"' => out.push(letter),
            _ => out.extend(letter.escape_debug()),
        }
    }
    out.push('\n');
}

/// A `match`, or something shorter, with arms that do not overlap. `rest` is the pattern and
/// body for all that they leave, if anything.
pub(super) fn matching(subject: &str, arms: Vec<Arm>, rest: Option<(&str, &str)>) -> String {
    let arms = merged(arms);
    if let (
        [
            Arm {
                patterns,
                guard: None,
                body,
            },
        ],
        Some((_, otherwise)),
    ) = (&arms[..], rest)
    {
        let pattern = patterns.join(" | ");
        match (&**body, otherwise) {
            ("true", "false") => return format!("::core::matches!({subject}, {pattern})"),
            ("false", "true") => return format!("!::core::matches!({subject}, {pattern})"),
            (_, NOTHING) if body.starts_with('{') => {
                return format!("if let {pattern} = {subject} {body}");
            }
            (_, NOTHING) => return format!("if let {pattern} = {subject} {{ {body}; }}"),
            _ => {}
        }
    }
    let mut text = format!("match {subject} {{\n");
    for Arm {
        patterns,
        guard,
        body,
    } in arms
    {
        let guard = guard.map(|it| format!(" if {it}")).unwrap_or_default();
        put!(text, "{}{guard} => {body},", patterns.join(" | "));
    }
    if let Some((pattern, body)) = rest {
        put!(text, "{pattern} => {body},");
    }
    text + "}"
}

/// Makes one arm of those that differ only in their comments, and keeps every comment.
fn merged(arms: Vec<Arm>) -> Vec<Arm> {
    let mut groups: Vec<Vec<Arm>> = Vec::new();
    let mut positions = HashMap::new();
    for arm in arms {
        let code = lines(&arm.body).filter(|line| !is_comment(line));
        let key = (arm.guard.clone(), Vec::from_iter(code).join("\n"));
        let position = *positions.entry(key).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(arm);
    }
    let merge = |group: Vec<Arm>| Arm {
        body: interleaved(group.iter().map(|arm| &*arm.body)),
        guard: group[0].guard.clone(),
        patterns: group.into_iter().flat_map(|arm| arm.patterns).collect(),
    };
    groups.into_iter().map(merge).collect()
}

/// The code that these bodies share, with the comments of each before the same line.
fn interleaved<'a>(bodies: impl Iterator<Item = &'a str>) -> String {
    let mut bodies = Vec::from_iter(bodies.map(|body| lines(body).peekable()));
    let mut all = Vec::new();
    loop {
        let (mut comments, mut code) = (Vec::new(), None);
        for body in &mut bodies {
            comments.extend(std::iter::from_fn(|| body.next_if(|it| is_comment(it))));
            code = body.next();
        }
        comments.dedup();
        all.extend(comments);
        match code {
            Some(line) => all.push(line),
            None => return all.join("\n"),
        }
    }
}

fn lines(body: &str) -> impl Iterator<Item = &str> {
    body.lines().filter(|line| !line.is_empty())
}

fn is_comment(line: &str) -> bool {
    line.starts_with(COMMENT)
}

#[cfg(test)]
mod tests {
    use super::{Arm, NOTHING, comment, matching};

    fn arm(pattern: &str, note: &str, code: &str) -> Arm {
        let mut body = "{".to_owned();
        comment(&mut body, note);
        Arm::new([pattern.to_owned()], format!("{body}{code}\n}}"))
    }

    #[test]
    fn arms_with_the_same_code_become_one_with_both_comments() {
        let arms = vec![
            arm("A", "a", "go();"),
            arm("B", "b", "stay();"),
            arm("C", "c", "go();"),
        ];
        assert_eq!(
            matching("it", arms, Some(("_", NOTHING))).replace('\n', " "),
            "match it { A | C => { // a // c go(); }, B => { // b stay(); }, _ => { }, }"
        );
    }

    #[test]
    fn a_comment_holds_any_text() {
        let mut out = String::new();
        comment(&mut out, "größe\n\"a\\b\"\r\u{202e}");
        assert_eq!(out, "\n// größe\\n\"a\\b\"\\r\\u{202e}\n");
    }
}
