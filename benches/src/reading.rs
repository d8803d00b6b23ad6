//! The cost of merely reading inputs.

/// An input's value as bits.
pub trait Bits: Copy {
    type Folded: Default + Into<u32> + std::ops::BitXor<Output = Self::Folded>;
    fn bits(self) -> Self::Folded;
}

impl Bits for bool {
    type Folded = u8;
    fn bits(self) -> u8 {
        self.into()
    }
}

impl Bits for i32 {
    type Folded = u32;
    fn bits(self) -> u32 {
        self.cast_unsigned()
    }
}

impl Bits for f32 {
    type Folded = u32;
    fn bits(self) -> u32 {
        self.to_bits()
    }
}

impl Bits for Option<u32> {
    type Folded = u32;
    fn bits(self) -> u32 {
        self.unwrap_or(0)
    }
}

pub fn read<T: Bits>(column: &[T]) -> u32 {
    (column
        .iter()
        .fold(T::Folded::default(), |all, value| all ^ value.bits()))
    .into()
}
