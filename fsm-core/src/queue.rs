/// Going through the whole of a queue this long is quicker than looking for its end.
const SHORT: usize = 4;

/// The events raised within one step, oldest first.
///
/// The compiler works out `N`, the most that can be raised before the queue is next empty.
#[derive(Clone, Copy, Debug)]
pub struct Queue<E, const N: usize>([Option<E>; N]);

// Nothing is indexed by a variable, which would keep the whole step out of registers.
impl<E: Copy, const N: usize> Queue<E, N> {
    /// A queue with no events.
    pub const EMPTY: Self = Self([None; N]);

    /// Adds an event at the back.
    #[inline]
    pub fn push(&mut self, event: E) {
        let mut event = Some(event);
        for slot in &mut self.0 {
            if slot.is_none() {
                *slot = event.take();
            }
            if N > SHORT && event.is_none() {
                break;
            }
        }
    }

    /// Takes the oldest event.
    #[inline]
    pub fn pop(&mut self) -> Option<E> {
        let oldest = self.0.first_mut()?.take()?;
        for at in 1..N {
            if N > SHORT && self.0[at].is_none() {
                break;
            }
            self.0[at - 1] = self.0[at].take();
        }
        Some(oldest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drained_with_pushes_between<const N: usize>() -> [Option<u8>; 5] {
        let mut queue = Queue::<u8, N>::EMPTY;
        (1..=3).for_each(|event| queue.push(event));
        let first = queue.pop();
        queue.push(4);
        [first, queue.pop(), queue.pop(), queue.pop(), queue.pop()]
    }

    #[test]
    fn short_and_long_queues_give_the_oldest_first() {
        let in_order = [Some(1), Some(2), Some(3), Some(4), None];
        assert_eq!(drained_with_pushes_between::<SHORT>(), in_order);
        assert_eq!(drained_with_pushes_between::<{ SHORT + 1 }>(), in_order);
    }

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
