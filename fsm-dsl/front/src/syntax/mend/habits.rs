//! Reports spellings from other languages, and reads on as if each had been put right.

use crate::syntax::report::SyntaxErrors;
use crate::syntax::token::{Token, TokenKind, Tokens};
use crate::syntax::words;

/// Gives the offset of each habit. Those at the sorted offsets `kept` are left as they are.
pub(in crate::syntax) fn replace_habits(
    tokens: &mut Tokens<'_>,
    kept: &[usize],
    report: &mut SyntaxErrors,
) -> Vec<usize> {
    let mut replaced = Vec::new();
    let mut mended: Vec<Token<'_>> = Vec::with_capacity(tokens.list.len());
    // For each open parenthesis, whether it holds a list.
    let mut lists = Vec::new();
    let mut rest = &tokens.list[..];
    while let Some(&first) = rest.first() {
        let previous = mended.last();
        match first.text {
            "(" => lists.push(previous.is_some_and(ends_operand)),
            ")" => _ = lists.pop(),
            "{" | "}" => lists.clear(),
            _ => {}
        }
        let habit = if first.kind == TokenKind::Symbol {
            symbol(rest).or_else(|| number(rest, false))
        } else if first.kind == TokenKind::Word {
            word(previous, rest)
        } else {
            number(rest, lists.last() == Some(&true))
        };
        let Some(habit) = habit.filter(|_| kept.binary_search(&first.start).is_err()) else {
            mended.push(first);
            rest = &rest[1..];
            continue;
        };
        replaced.push(first.start);
        let end = rest[habit.length - 1].end;
        let written = &tokens.text[first.start..end];
        match habit.meant {
            Meant::Symbol(text) => {
                let title = format!("`{written}` is written `{text}` here");
                report.replace(first.start..end, title, text);
                let kind = TokenKind::Symbol;
                mended.push(Token {
                    kind,
                    text,
                    end,
                    ..first
                });
            }
            Meant::ElseIf => {
                let title = format!("`{written}` is written `else if` here");
                report.replace(first.range(), title, "else if");
                mended.extend(["else", "if"].map(|text| Token { text, ..first }));
            }
            Meant::Number(title, number) => {
                report.replace(first.start..end, title, &number);
                let kind = TokenKind::BadNumber;
                mended.push(Token { kind, end, ..first });
            }
        }
        rest = &rest[habit.length..];
    }
    tokens.list = mended;
    replaced
}

struct Habit {
    /// How many tokens it covers.
    length: usize,
    meant: Meant,
}

enum Meant {
    Symbol(&'static str),
    ElseIf,
    /// What is wrong, and the number put right.
    Number(&'static str, String),
}

fn symbol(tokens: &[Token<'_>]) -> Option<Habit> {
    let first = &tokens[0];
    let joined = tokens.get(1).filter(|second| second.start == first.end);
    let (length, meant) = match (first.text, joined.map_or("", |second| second.text)) {
        ("==", "=") => (2, "=="),
        ("!=" | "~", "=") | ("<", ">") => (2, "!="),
        ("=", "<") => (2, "<="),
        (":", "=") => (2, "="),
        ("..", "=" | ".") => (2, ".."),
        ("-", "->") => (2, "->"),
        // Only what follows tells a swapped `>=` from another language's arrow.
        ("=>", _) if tokens.get(1)?.kind == TokenKind::Number => (1, ">="),
        ("=>" | "→" | "⇒", _) => (1, "->"),
        ("&", _) => (1, "&&"),
        ("|", _) => (1, "||"),
        ("≤", _) => (1, "<="),
        ("≥", _) => (1, ">="),
        ("≠", _) => (1, "!="),
        ("−" | "–", _) => (1, "-"),
        ("×", _) => (1, "*"),
        _ => return None,
    };
    let meant = Meant::Symbol(meant);
    Some(Habit { length, meant })
}

fn word(previous: Option<&Token<'_>>, tokens: &[Token<'_>]) -> Option<Habit> {
    let (previous, next) = (previous?, tokens.get(1)?);
    let meant = match tokens[0].text {
        "and" | "AND" if ends_operand(previous) => Meant::Symbol("&&"),
        "or" | "OR" if ends_operand(previous) => Meant::Symbol("||"),
        "not" | "NOT"
            if !ends_operand(previous) && !next.is_any(&["called", "asked", "played"]) =>
        {
            Meant::Symbol("!")
        }
        "elif" | "elsif" | "elseif" if previous.is("}") => Meant::ElseIf,
        _ => return None,
    };
    let starts_operand = next.kind != TokenKind::Symbol || next.is_any(&["(", "!", "-"]);
    starts_operand.then_some(Habit { length: 1, meant })
}

fn ends_operand(token: &Token<'_>) -> bool {
    let leads = ["when", "if", "until", "for", "assume", "never", "expect"];
    token.is(")") || (token.kind != TokenKind::Symbol && !token.is_any(&leads))
}

fn number(tokens: &[Token<'_>], in_list: bool) -> Option<Habit> {
    let is_number = |token: &Token<'_>| token.kind == TokenKind::Number;
    let (length, title, number) = match tokens {
        [point, digits, ..] if point.is(".") && is_number(digits) && point.end == digits.start => {
            let title = "a number needs a digit before its point";
            (2, title, format!("0.{}", digits.text))
        }
        [whole, comma, fraction, ..]
            if is_number(whole)
                && comma.is(",")
                && is_number(fraction)
                && whole.end + 1 == fraction.start
                && !in_list =>
        {
            let title = "a number takes a decimal point, not a comma";
            (3, title, format!("{}.{}", whole.text, fraction.text))
        }
        [amount, unit, next @ ..]
            if is_number(amount)
                && unit.is_word()
                && !unit.starts_line
                && !(next.first())
                    .is_some_and(|it| it.is("(") || it.is_any(words::ASSIGNMENTS)) =>
        {
            let unit = words::unit_meant_by(unit.text)?;
            let title = "a duration's unit goes directly after its number";
            (2, title, format!("{}{unit}", amount.text))
        }
        _ => return None,
    };
    let meant = Meant::Number(title, number);
    Some(Habit { length, meant })
}
