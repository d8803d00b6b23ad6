/// The events raised within one step, oldest first.
///
/// The compiler works out `N`, the most that can be raised before the queue is next empty.
#[derive(Clone, Copy, Debug)]
pub struct Queue<E, const N: usize> {
    events: [Option<E>; N],
    popped: usize,
    pushed: usize,
}

impl<E: Copy, const N: usize> Queue<E, N> {
    /// A queue with no events.
    pub const EMPTY: Self = Self {
        events: [None; N],
        popped: 0,
        pushed: 0,
    };

    /// Adds an event at the back.
    #[inline]
    pub fn push(&mut self, event: E) {
        if let Some(slot) = self.events.get_mut(self.pushed) {
            *slot = Some(event);
            self.pushed += 1;
        }
    }

    /// Takes the oldest event.
    #[inline]
    pub fn pop(&mut self) -> Option<E> {
        if self.popped == self.pushed {
            (self.popped, self.pushed) = (0, 0);
            return None;
        }
        self.popped += 1;
        *self.events.get(self.popped - 1)?
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drained_queue_has_all_its_room_again() {
        let mut queue = Queue::<u8, 2>::EMPTY;
        for _ in 0..2 {
            queue.push(1);
            queue.push(2);
            assert_eq!(
                [queue.pop(), queue.pop(), queue.pop()],
                [Some(1), Some(2), None]
            );
        }
    }
}
