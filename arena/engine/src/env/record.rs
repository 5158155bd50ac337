//! What a table shares with its learners.

use arena_core::tensors::Layout;
use serde_json::{Value, json};

/// What the learner wants of a table at the next step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Wait,
    /// Take the actions. One that is negative is none.
    Play,
    /// Begin the next episode.
    Reset,
    /// Begin the first of the record's seed.
    Seed,
}

/// What decides the size of a record.
#[derive(Clone, Copy)]
pub(super) struct Dimensions {
    pub(super) seats: usize,
    pub(super) learners: usize,
    pub(super) values: usize,
    pub(super) actions: usize,
}

/// Declares each field's type, NumPy's name for that, and its length. Wider types come first, so all are aligned.
macro_rules! record {
    ($sizes:ident; $($(#[$doc:meta])* $field:ident: [$type:ty, $numpy:literal; $length:expr],)*) => {
        pub(super) struct Record<'a> {
            $($(#[$doc])* pub(super) $field: &'a mut [$type],)*
        }

        impl Dimensions {
            /// The bytes from one record to the next.
            pub(super) fn stride(self) -> usize {
                let $sizes = self;
                (0 $(+ size_of::<$type>() * $length)*).next_multiple_of(64)
            }

            /// The name, NumPy type and length of each field, in order and with no gaps.
            fn fields(self) -> Value {
                let $sizes = self;
                json!([$([stringify!($field), $numpy, $length]),*])
            }

            #[inline]
            pub(super) fn record(self, mut bytes: &mut [u8]) -> Record<'_> {
                let $sizes = self;
                let mut take = |count: usize| bytes.split_off_mut(..count).expect("it has a stride's bytes");
                Record { $($field: bytemuck::cast_slice_mut(take(size_of::<$type>() * $length)),)* }
            }
        }
    };
}

record! { sizes;
    seed: [u64, "u8"; 1],
    /// By learner, as are the fields with no comment.
    action: [i64, "i8"; sizes.learners],
    reward: [f64, "f8"; sizes.learners],
    /// By seat, the number of its opponent, or -1 for a learner.
    lineup: [i32, "i4"; sizes.seats],
    observation: [f32, "f4"; sizes.learners * sizes.values],
    /// The number of an [`Order`].
    order: [u8, "u1"; 1],
    seat: [u8, "u1"; sizes.learners],
    /// It is 0 until a match has been played to its end.
    place: [u8, "u1"; sizes.learners],
    is_to_act: [u8, "?"; sizes.learners],
    is_terminated: [u8, "?"; sizes.learners],
    is_truncated: [u8, "?"; sizes.learners],
    mask: [u8, "i1"; sizes.learners * sizes.actions],
}

impl Record<'_> {
    pub(super) fn order(&self) -> Order {
        let orders = [Order::Wait, Order::Play, Order::Reset, Order::Seed];
        orders.get(usize::from(self.order[0])).copied().unwrap_or(Order::Wait)
    }
}

impl Dimensions {
    pub(super) fn new(seats: usize, learners: usize, layout: &Layout) -> Self {
        Self { seats, learners, values: layout.size(), actions: layout.actions.len() }
    }

    /// All that the learner needs to read a record.
    pub(super) fn describe(self) -> Value {
        json!({ "fields": self.fields(), "stride": self.stride() })
    }
}
