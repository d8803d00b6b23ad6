//! The nodes of all diagrams, and the recursions that nearly all the work goes into.
//!
//! The macro runs unoptimised, where each iterator or `Vec` index is a call. Hence the bare
//! integers and boxed slices.

use fsm_dsl_ir::limits::CHECK_NODES;

use super::variable::Variable;

/// The `variable` of a leaf, which sorts after all others.
pub const LEAF: u64 = u64::MAX;
/// Deeper recursion counts as running out of work, so that it cannot overflow the stack.
const MAX_DEPTH: u32 = 1_500;

const FIRST_CAPACITY: usize = 1 << 8;

/// Memos are overwritten, so that they stay in the processor's cache.
const MEMO_MASK: usize = (1 << 16) - 1;

/// A leaf that holds `cut`, or the test `variable >= cut`. Only `above` tests that variable again,
/// and then at a higher cut.
#[derive(Clone, Copy, Default)]
pub struct Node {
    pub variable: u64,
    pub cut: u64,
    pub below: u32,
    pub above: u32,
    /// The last walk that came here, and what it made of this node.
    pub walk: u32,
    pub image: u32,
}

#[derive(Clone, Copy, Default)]
struct Memo {
    first: u32,
    second: u32,
    third: u32,
    result: u32,
}

pub struct Store {
    pub nodes: Box<[Node]>,
    count: u32,
    /// Open addressing: a node's hash above its number plus one, or zero.
    unique: Box<[u64]>,
    memos: Box<[Memo]>,
    mask: usize,
    walks: u32,
    pub work_left: u64,
    /// While set, results are meaningless and none is remembered.
    pub is_spent: bool,
    /// The count past which the work under way is spent.
    most_nodes: u32,
}

/// Thirty-two well mixed bits.
macro_rules! hash {
    ($a:expr, $b:expr, $c:expr) => {{
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mixed = $a as u64 ^ (($b as u64) << 32 | $c as u64).wrapping_mul(ODD);
        (mixed ^ mixed >> 29).wrapping_mul(ODD) >> 32
    }};
}

/// A node's two branches at the topmost test, which it may not make itself.
macro_rules! branches {
    ($id:expr, $node:expr, $top:expr) => {
        if $node.variable != $top.variable {
            ($id, $id)
        } else if $node.cut == $top.cut {
            ($node.below, $node.above)
        } else {
            ($node.below, $id)
        }
    };
}

macro_rules! topmost {
    ($a:expr, $b:expr) => {
        if $a.variable < $b.variable || ($a.variable == $b.variable && $a.cut < $b.cut) {
            $a
        } else {
            $b
        }
    };
}

/// Repeats a table, which is one copy of memory where filling it is a call for each entry. The new
/// nodes are written before they are read, and a memo is true wherever it stands.
fn double<T: Copy>(table: &mut Box<[T]>) {
    let mut entries = std::mem::take(table).into_vec();
    entries.extend_from_within(..);
    *table = entries.into();
}

impl Store {
    /// Nodes 0 and 1 are the leaves false and true.
    pub fn new() -> Self {
        let mut store = Self {
            nodes: Box::new([Node::default(); FIRST_CAPACITY]),
            count: 0,
            unique: Box::new([0; 2 * FIRST_CAPACITY]),
            memos: Box::new([Memo::default(); 2 * FIRST_CAPACITY]),
            mask: 2 * FIRST_CAPACITY - 1,
            walks: 0,
            work_left: 0,
            is_spent: false,
            most_nodes: CHECK_NODES,
        };
        store.intern(LEAF, 0, 0, 0);
        store.intern(LEAF, 1, 0, 0);
        store
    }

    /// Nodes are never freed, so each job may take only half of those that are left.
    pub fn ration_nodes(&mut self) {
        self.most_nodes = self.count.midpoint(CHECK_NODES);
    }

    fn grow(&mut self) {
        double(&mut self.nodes);
        self.mask = self.nodes.len() * 2 - 1;
        if self.memos.len() <= MEMO_MASK {
            double(&mut self.memos);
        }
        let old = std::mem::replace(&mut self.unique, vec![0; self.mask + 1].into());
        let mut rest = &old[..];
        while let &[entry, ref others @ ..] = rest {
            rest = others;
            if entry != 0 {
                let mut slot = (entry >> 32) as usize & self.mask;
                while self.unique[slot] != 0 {
                    slot = (slot + 1) & self.mask;
                }
                self.unique[slot] = entry;
            }
        }
    }

    pub fn intern(&mut self, variable: u64, cut: u64, below: u32, above: u32) -> u32 {
        if self.count as usize * 2 > self.mask {
            self.grow();
        }
        let hash = hash!(variable ^ cut << 13 ^ cut >> 51, below, above);
        let mut slot = hash as usize & self.mask;
        while self.unique[slot] != 0 {
            if self.unique[slot] >> 32 == hash {
                let id = self.unique[slot] as u32 - 1;
                let node = &self.nodes[id as usize];
                if node.below == below
                    && node.above == above
                    && node.cut == cut
                    && node.variable == variable
                {
                    return id;
                }
            }
            slot = (slot + 1) & self.mask;
        }
        self.nodes[self.count as usize] = Node {
            variable,
            cut,
            below,
            above,
            walk: 0,
            image: 0,
        };
        self.count += 1;
        self.is_spent |= self.count > self.most_nodes;
        self.unique[slot] = hash << 32 | self.count as u64;
        self.count - 1
    }

    /// The one node for this test, or `above` if the cut makes no difference.
    pub fn test(&mut self, variable: u64, cut: u64, below: u32, above: u32) -> u32 {
        let next = &self.nodes[above as usize];
        if below == above || (next.variable == variable && next.below == below) {
            return above;
        }
        self.intern(variable, cut, below, above)
    }

    /// Pays for one step of a recursion. False if it must stop.
    pub fn pay(&mut self, depth: u32) -> bool {
        if self.is_spent || self.work_left == 0 || depth > MAX_DEPTH {
            self.is_spent = true;
            return false;
        }
        self.work_left -= 1;
        true
    }

    /// A number that no earlier walk has left on a node or in a memo.
    pub fn begin_walk(&mut self) -> u32 {
        self.walks += 1;
        self.walks
    }

    pub fn choose(&mut self, condition: u32, then: u32, otherwise: u32, depth: u32) -> u32 {
        if condition < 2 {
            return if condition == 1 { then } else { otherwise };
        }
        let then = if then == condition { 1 } else { then };
        let otherwise = if otherwise == condition { 0 } else { otherwise };
        if then == otherwise {
            return then;
        }
        if then == 1 && otherwise == 0 {
            return condition;
        }
        let slot = hash!(condition, then, otherwise) as usize & self.mask & MEMO_MASK;
        let memo = &self.memos[slot];
        if memo.first == condition && memo.second == then && memo.third == otherwise {
            return memo.result;
        }
        if !self.pay(depth) {
            return 0;
        }
        let a = &self.nodes[condition as usize];
        let b = &self.nodes[then as usize];
        let c = &self.nodes[otherwise as usize];
        let top = topmost!(a, b);
        let top = topmost!(top, c);
        let a = branches!(condition, a, top);
        let b = branches!(then, b, top);
        let c = branches!(otherwise, c, top);
        let (variable, cut) = (top.variable, top.cut);
        let below = self.choose(a.0, b.0, c.0, depth + 1);
        let above = self.choose(a.1, b.1, c.1, depth + 1);
        let result = self.test(variable, cut, below, above);
        self.remember(slot, condition, then, otherwise, result)
    }

    /// `left && right` for some value of each quantified variable.
    pub fn and_exists(
        &mut self,
        left: u32,
        right: u32,
        is_quantified: &dyn Fn(Variable) -> bool,
        walk: u32,
        depth: u32,
    ) -> u32 {
        if left == 0 || right == 0 || (left == 1 && right == 1) {
            return left & right;
        }
        // No node has so high a number, so the memos of `choose` cannot be mistaken for these.
        let tag = !walk;
        let slot = hash!(tag, left, right) as usize & self.mask & MEMO_MASK;
        let memo = &self.memos[slot];
        if memo.first == tag && memo.second == left && memo.third == right {
            return memo.result;
        }
        if !self.pay(depth) {
            return 0;
        }
        let (a, b) = (&self.nodes[left as usize], &self.nodes[right as usize]);
        let top = topmost!(a, b);
        let (a, b) = (branches!(left, a, top), branches!(right, b, top));
        let (variable, cut) = (top.variable, top.cut);
        let below = self.and_exists(a.0, b.0, is_quantified, walk, depth + 1);
        let result = if !is_quantified(Variable(variable)) {
            let above = self.and_exists(a.1, b.1, is_quantified, walk, depth + 1);
            self.test(variable, cut, below, above)
        } else if below == 1 {
            1
        } else {
            let above = self.and_exists(a.1, b.1, is_quantified, walk, depth + 1);
            self.choose(below, 1, above, depth + 1)
        };
        self.remember(slot, tag, left, right, result)
    }

    /// [`and_exists`](Self::and_exists) of `care` and what `value` becomes with each leaf replaced by
    /// its image. Two walks are its own, and the first has marked the leaves.
    pub fn map_exists(
        &mut self,
        value: u32,
        care: u32,
        is_quantified: &dyn Fn(Variable) -> bool,
        walk: u32,
        depth: u32,
    ) -> u32 {
        let a = &self.nodes[value as usize];
        if a.variable == LEAF || care == 0 {
            return self.and_exists(a.image, care, is_quantified, walk + 1, depth);
        }
        let tag = !walk;
        let slot = hash!(tag, value, care) as usize & self.mask & MEMO_MASK;
        let memo = &self.memos[slot];
        if memo.first == tag && memo.second == value && memo.third == care {
            return memo.result;
        }
        if !self.pay(depth) {
            return 0;
        }
        let (a, b) = (&self.nodes[value as usize], &self.nodes[care as usize]);
        let top = topmost!(a, b);
        let (a, b) = (branches!(value, a, top), branches!(care, b, top));
        let top = *top;
        let below = self.map_exists(a.0, b.0, is_quantified, walk, depth + 1);
        let above = self.map_exists(a.1, b.1, is_quantified, walk, depth + 1);
        let result = match is_quantified(Variable(top.variable)) {
            true => self.choose(below, 1, above, depth + 1),
            false => self.graft(&top, below, above, depth),
        };
        self.remember(slot, tag, value, care, result)
    }

    /// A node's test over two branches, which may test what comes before it.
    pub fn graft(&mut self, node: &Node, below: u32, above: u32, depth: u32) -> u32 {
        let (low, high) = (&self.nodes[below as usize], &self.nodes[above as usize]);
        if node.variable < low.variable
            && (node.variable < high.variable
                || (node.variable == high.variable && node.cut < high.cut))
        {
            return self.test(node.variable, node.cut, below, above);
        }
        let test = self.intern(node.variable, node.cut, 0, 1);
        self.choose(test, above, below, depth + 1)
    }

    /// A diagram that agrees with `value` where `care` holds, and is usually much smaller.
    pub fn simplify(&mut self, value: u32, care: u32, depth: u32) -> u32 {
        if care < 2 || self.nodes[value as usize].variable == LEAF {
            return value;
        }
        // No walk is numbered zero.
        let tag = !0;
        let slot = hash!(tag, value, care) as usize & self.mask & MEMO_MASK;
        let memo = &self.memos[slot];
        if memo.first == tag && memo.second == value && memo.third == care {
            return memo.result;
        }
        if !self.pay(depth) {
            return 0;
        }
        let (a, b) = (&self.nodes[value as usize], &self.nodes[care as usize]);
        let top = topmost!(a, b);
        let (variable, cut, is_read) = (top.variable, top.cut, a.variable == top.variable);
        let (a, b) = (branches!(value, a, top), branches!(care, b, top));
        let result = if !is_read {
            let either = self.choose(b.0, 1, b.1, depth + 1);
            self.simplify(value, either, depth + 1)
        } else if b.0 == 0 {
            self.simplify(a.1, b.1, depth + 1)
        } else if b.1 == 0 {
            self.simplify(a.0, b.0, depth + 1)
        } else {
            let below = self.simplify(a.0, b.0, depth + 1);
            let above = self.simplify(a.1, b.1, depth + 1);
            self.test(variable, cut, below, above)
        };
        self.remember(slot, tag, value, care, result)
    }

    fn remember(&mut self, slot: usize, first: u32, second: u32, third: u32, result: u32) -> u32 {
        if !self.is_spent {
            self.memos[slot] = Memo {
                first,
                second,
                third,
                result,
            };
        }
        result
    }
}
