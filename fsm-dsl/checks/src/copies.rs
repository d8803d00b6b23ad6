//! One piece of text can stand for several things: there is a copy for each use of an abstract
//! state, and in a sequence for each clip.

use fsm_dsl_ir::sorted::Map;
use fsm_dsl_ir::source::Span;

/// Gathers the copies of each piece of text, in the order of the source.
pub fn by_text<T: Copy>(things: impl IntoIterator<Item = (Span, T)>) -> Vec<Vec<T>> {
    let mut groups: Map<Span, Vec<T>> = Map::default();
    for (span, thing) in things {
        groups.get_or_default(span).push(thing);
    }
    groups.iter().map(|(_, copies)| copies.clone()).collect()
}

/// The first copy that passes a test, which may run out of work.
pub fn find<T: Copy, E>(copies: &[T], test: impl Fn(T) -> Result<bool, E>) -> Result<Option<T>, E> {
    for &copy in copies {
        if test(copy)? {
            return Ok(Some(copy));
        }
    }
    Ok(None)
}
