//! What every contender does with its actions.

/// An action, as the game's `match` on it would tell it apart.
pub trait Coded {
    fn code(self) -> u64;
}

/// The code of an action that carries a value.
#[inline]
pub fn with_value(action: u64, value: u32) -> u64 {
    action + (u64::from(value) << 24)
}

/// A sum over actions that depends on who acted, but not on the order.
#[derive(Default)]
pub struct Tally {
    /// The enemy whose turn it is.
    pub enemy: usize,
    pub sum: u64,
}

impl Tally {
    #[inline]
    pub fn act<const INLINE: bool>(&mut self, action: impl Coded) {
        if INLINE {
            self.add(action);
        } else {
            self.add_out_of_line(action);
        }
    }

    /// As the body of one of smlang's actions.
    #[inline]
    pub fn done<const INLINE: bool>(&mut self, action: impl Coded) -> Result<(), ()> {
        self.act::<INLINE>(action);
        Ok(())
    }

    #[inline]
    pub fn act_for<const INLINE: bool>(&mut self, enemy: usize, action: impl Coded) {
        self.enemy = enemy;
        self.act::<INLINE>(action);
    }

    #[inline]
    fn add(&mut self, action: impl Coded) {
        let term = action.code().wrapping_mul(self.enemy as u64 + 1);
        self.sum = self.sum.wrapping_add(term);
    }

    #[inline(never)]
    fn add_out_of_line(&mut self, action: impl Coded) {
        self.add(action);
    }
}
