//! Slips that are known by the tokens around the mistake, and the mend for each.

use super::is_list;
use crate::syntax::grammar::Rule;
use crate::syntax::parse_tree::Part;
use crate::syntax::report::SyntaxErrors;
use crate::syntax::token::{Token, TokenKind, Tokens};
use fsm_dsl_ir::diagnostic::Diagnostic;

use self::Mend::{Say, Write};

/// In both, `$1` to `$9` stand for the tokens that the pattern matched.
enum Mend {
    /// What to write in place of those tokens.
    Write(&'static str),
    /// Advice.
    Say(&'static str),
}

/// A pattern is a row of tokens, with `^` before the one where the mistake was found and `,`
/// between alternatives. `NAME`, `NUMBER` and `STRING` match any such token, `ANY` any at all, and
/// `COMMA` a comma. A pattern that begins with `^` matches only where an entry could begin. Case is
/// ignored, and the first pattern that matches counts.
type Slips = &'static [(&'static str, Mend)];

const COMMENT: Mend = Say("a comment starts with `//`");
const ODDS: Mend = Say("chance is written `-> pick { 3: Often, 1: Seldom }`");

#[rustfmt::skip]
const IN_A_FILE: Slips = &[
    ("^pub,export NAME", Write("$2")),
    ("^fsm,statemachine,state_machine,class NAME {", Write("machine $2 {")),
    ("^struct", Say("give a Rust type a name instead: `type Target = my_game::Target`")),
    ("^use,mod NAME", Say("another file is brought in with `import \"other.fsm\"`")),
    ("machine NAME ^: NAME {", Write("machine $2 extends $4 {")),
    ("extends NAME ^COMMA", Say("a machine extends only one other")),
    ("test ^NAME for", Write("test \"$2\" for")),
];

#[rustfmt::skip]
const IN_A_BODY: Slips = &[
    ("^pub NAME", Write("$2")),
    ("^otherwise,default,_ ->", Write("else ->")),
    ("^wait,timeout NUMBER", Write("after $2")),
    ("^timer NAME =", Write("cooldown $2 =")),
    ("^set NAME =", Write("with $2 =")),
    ("^parallel NAME {", Say("what runs side by side goes in a `region Name { }` each")),
    ("^events,actions,inputs,vars,params,states {,:", Say("declare each by itself, with its own keyword")),
    ("^bool,i32,f32,int,float,duration NAME", Say("a declaration is written `input $2: TYPE`, or with `var` or `param`")),
    ("^start NAME", Say("the first state is entered by default, or else one marked `initial state $2 { }`")),
    ("state initial,final ^NAME", Write("$2 state $3")),
    ("initial ^NAME,:,=", Say("mark the state itself: `initial state Name { }`")),
    ("^if,while", Write("when")),
    ("^transition NAME ->", Say("a rule is written in the state that it leaves: `on event -> Target`")),
    ("^NAME ->", Say("a rule is written in the state that it leaves: `on event -> Target`")),
    ("^NAME :", Say("a declaration begins with `input`, `var` or `param`")),
    ("} ^-> NAME", Say("the target comes before the block: `-> $3 { .. }`")),
    ("-> NAME ^if,when", Say("the condition comes before the arrow: `on event if CONDITION -> $2`")),
    ("pick ^(", ODDS),
    ("-> NAME ^(", Say("a target is a state's bare name; to call an action, write `{ $2(..) }`")),
    ("-> NAME ^:: NAME", Write("-> $4")),
    ("-> NAME ^/", Say("what a rule does goes in a block: `-> $2 { action() }`")),
    ("-> NAME ^NAME (", Say("what a rule does goes in a block: `-> $2 { $3(..) }`")),
    ("-> NAME ^|,||,or", ODDS),
    ("else ^if,when", Say("write a plain `when`: rules are tried in order")),
    ("else ^NAME", Write("else -> $2")),
    ("on NAME ^when", Write("on $2 if")),
    ("on NAME ( NAME ^<,>,<=,>=,==,!=", Say("a guard comes after the parentheses: `on $2($4) if $4 $5 ..`")),
    ("NUMBER ^frame,frames,tick,ticks", Say("a wait is a duration such as `250ms`, so that it does not depend on the frame rate")),
    ("NUMBER ^to NUMBER", Say("a random wait is written as a range: `1s..3s`")),
    ("ANY ^then,goto,: NAME (", Say("what it does goes in braces: `{ $3(..) }`")),
    ("ANY ^then,goto NAME", Write("$1 -> $3")),
    ("enter,update,exit ^( )", Write("$1")),
    ("enter,update,exit ^NAME (", Say("what it does goes in braces: `$1 { $2(..) }`")),
    ("play,loop ^( NAME )", Write("$1 $3")),
    ("with NAME ^:", Write("with $2 =")),
    ("with NAME ^+=,-=", Say("a `with` gives a param a constant; what changes over time is a `var`")),
    ("with ^{", Say("a `with` takes no braces: `with speed = 2.0, rest = 1s`")),
    ("state,region NAME ^;", Write("$1 $2 {}")),
    ("state,region NAME ^: {", Write("$1 $2 {")),
    ("state,region NAME ^( ) {", Write("$1 $2 {")),
    ("state,region,choice NAME ^NAME,-", Say("a name is one word, such as `WallJump`")),
    ("let,var mut ^NAME", Say("what blocks assign is declared `var $3: TYPE = VALUE`")),
    ("cooldown NAME ^: NUMBER", Write("cooldown $2 = $4")),
    ("cooldown NAME ^NUMBER", Write("cooldown $2 = $3")),
    ("latch NAME ^:", Say("a latch is written `latch $2 = ON until OFF`")),
    ("input,var,param,event,action NAME ^COMMA NAME", Say("declare each by itself: `$1 $4`")),
    ("ANY ^COMMA NAME :", Say("declare each by itself, with its own keyword")),
    ("event,action NAME ^{", Say("its fields go in parentheses: `$1 $2(name: TYPE)`")),
    (") ^->", Say("an action gives nothing back; let the game answer through an `input`")),
    (") ^{", Say("an action has no body: the game carries it out")),
    (": ^[", Say("give a Rust type a name first: `type Path = [f32; 3]`")),
    ("input,var,param,(,COMMA bool,i32,f32,duration ^NAME", Say("the name comes first: `$3: $2`")),
];

#[rustfmt::skip]
const IN_A_BLOCK: Slips = &[
    ("^goto,return,transition", Say("a move is written `-> Target`: in a `do`, or in the rule before its block")),
    ("^self . NAME", Write("$3")),
    ("^start NAME", Write("start($2)")),
    ("loop ^{", Write("while true {")),
    ("^sleep,delay", Say("only a `do` takes time, with `wait DURATION`")),
    ("^match,switch", Say("write `if` and `else if`")),
    ("^pass", Say("a block may be empty")),
    ("^NAME ==", Write("$1 =")),
    ("^NAME + +", Write("$1 += 1")),
    ("^NAME - -", Write("$1 -= 1")),
    ("^NAME ! (", Say("there are no macros; declare an `action`, and let the game carry it out")),
    ("^NAME },;", Say("an action is called with parentheses, `$1()`, and a move is written `-> Target` before the block")),
];

#[rustfmt::skip]
const IN_A_PICK: Slips = &[
    ("NUMBER % ^:", Write("$1:")),
    ("NAME : ^NUMBER", Write("$3: $1")),
    ("ANY ^->,=>", Write("$1:")),
];

#[rustfmt::skip]
const IN_AN_ENUM: Slips = &[
    ("NAME ^(,{", Say("a variant carries no data; keep that in a `var`")),
];

#[rustfmt::skip]
const IN_A_SCRIPT: Slips = &[
    ("^NAME =", Write("set $1 =")),
    ("^raise,emit NAME", Write("send $2")),
    ("^assert", Write("expect")),
    ("^NAME (", Say("an event is sent with `send $1(..)`")),
    ("tick ( ^)", Write("tick")),
    ("set,COMMA NAME ^:", Write("$1 $2 =")),
    ("set NAME ^NUMBER,true,false", Write("set $2 = $3")),
    ("ANY ^NAME =", Write("$1, $2 =")),
    ("! called,played ^NAME", Write("not $2 $3")),
    ("NAME ^once", Write("$1 1 times")),
    ("NAME ^twice", Write("$1 2 times")),
    ("NUMBER ^time", Write("$1 times")),
    ("send NAME ^NUMBER,true,false", Write("send $2($3)")),
];

#[rustfmt::skip]
const ANYWHERE: Slips = &[
    ("^-,/,%", COMMENT),
    ("^< !", COMMENT),
    ("ANY ^is not", Write("$1 !=")),
    ("ANY ^is,equals", Write("$1 ==")),
    ("in,ready ^NAME", Write("$1($2)")),
    ("ANY ^in NUMBER ..", Say("join two comparisons with `&&`, as in `1 < x && x < 5`")),
    ("self ^. NAME", Write("$3")),
    ("NAME ^. abs,ready,secs ( )", Write("$3($1)")),
    ("NAME ^. ready", Write("ready($1)")),
    ("ANY ^| NAME |", Say("write `abs($3)`")),
    ("- ^> NAME", Write("-> $3")),
    ("NUMBER % ^ANY", Say("there are no percentages: write a half as `0.5`")),
    ("NUMBER ^°", Write("$1")),
    ("->,play,loop,played,state,machine,on ^STRING", Say("a name is written without quotes")),
    ("state,region,choice,machine ^NUMBER", Say("a name cannot begin with a digit")),
    ("(,COMMA,=,== ^STRING", Say("there are no strings: an `enum` names a few cases")),
];

/// Gives the error for the mistake `parts[index]` the mend of the slip that it is, if it is one.
pub(super) fn mend(
    error: Diagnostic,
    tokens: &Tokens<'_>,
    parts: &[Part],
    index: usize,
    report: &SyntaxErrors,
) -> Diagnostic {
    let mut list = parts[index].parent;
    while !is_list(parts[list].rule) {
        list = parts[list].parent;
    }
    let here = match parts[list].rule {
        Rule::file => IN_A_FILE,
        Rule::body | Rule::arms => IN_A_BODY,
        Rule::block => IN_A_BLOCK,
        Rule::chances => IN_A_PICK,
        Rule::variants => IN_AN_ENUM,
        _ => IN_A_SCRIPT,
    };
    let (at, is_junk) = (parts[index].tokens.start, parts[index].rule == Rule::junk);
    let mut slips = here.iter().chain(ANYWHERE);
    let Some((matched, mend)) =
        slips.find_map(|(pattern, mend)| Some((find(pattern, &tokens.list, at, is_junk)?, mend)))
    else {
        return error;
    };
    let error = Diagnostic { fix: None, ..error };
    match mend {
        Say(advice) => error.help(filled(advice, matched)),
        Write(text) => {
            let text = filled(text, matched);
            let span = report.span(matched[0].start..matched[matched.len() - 1].end);
            (error.help(format!(
                "write `{text}` in place of `{}`",
                &tokens.text[span.range()]
            )))
            .fix(format!("Write `{text}`"), vec![(span, text)])
        }
    }
}

/// The tokens that a pattern matches, which are all on one line.
fn find<'t>(
    pattern: &str,
    tokens: &'t [Token<'t>],
    at: usize,
    is_junk: bool,
) -> Option<&'t [Token<'t>]> {
    let places = || pattern.split_whitespace();
    let before = places().position(|place| place.starts_with('^'))?;
    let matched = tokens
        .get(at.checked_sub(before)?..)?
        .get(..places().count())?;
    let is_well_placed = before > 0 || (is_junk && super::begins_entry(tokens, at));
    let is_one_line = matched[1..].iter().all(|token| !token.starts_line);
    let is_match = places().zip(matched).all(|(place, token)| {
        let mut alternatives = place.trim_start_matches('^').split(',');
        !token.is_supplied() && alternatives.any(|wanted| is(token, wanted))
    });
    (is_well_placed && is_one_line && is_match).then_some(matched)
}

fn is(token: &Token<'_>, wanted: &str) -> bool {
    match wanted {
        "ANY" => true,
        "NAME" => token.is_word(),
        "NUMBER" => token.kind == TokenKind::Number,
        "STRING" => token.kind == TokenKind::String,
        "COMMA" => token.is(","),
        _ => token.text.eq_ignore_ascii_case(wanted),
    }
}

fn filled(template: &str, matched: &[Token<'_>]) -> String {
    let mut pieces = template.split('$');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let token = &matched[usize::from(piece.as_bytes()[0] - b'1')];
        let prefix = if token.kind == TokenKind::RawWord {
            "r#"
        } else {
            ""
        };
        text.extend([prefix, token.text, &piece[1..]]);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mend_names_only_tokens_of_its_pattern() {
        let lists = [
            IN_A_FILE,
            IN_A_BODY,
            IN_A_BLOCK,
            IN_A_PICK,
            IN_AN_ENUM,
            IN_A_SCRIPT,
            ANYWHERE,
        ];
        for (pattern, Say(text) | Write(text)) in lists.into_iter().flatten() {
            assert_eq!(pattern.matches('^').count(), 1, "{pattern}");
            for piece in text.split('$').skip(1) {
                let places = 1..=pattern.split_whitespace().count();
                assert!(places.contains(&piece[..1].parse().unwrap()), "{pattern}");
            }
        }
    }
}
