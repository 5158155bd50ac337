//! The engine's limits and weights. Every weight is in one unit, of which a capture has 2000.

arena_sdk::params! {
    pub(crate) struct Params {
        /// Positions that the main search visits for each move.
        pub(crate) nodes: u32 = 10_000, in 1..=1_000_000_000, evolve false;
        /// The most positions that the search for forced captures visits for each move.
        pub(crate) snare_nodes: u32 = 100_000, in 0..=1_000_000_000, evolve false;
        /// The jaguar's moves that the search for forced captures looks ahead.
        pub(crate) snare_depth: u32 = 4, in 2..=8, evolve false;
        /// A table from `arena solve onca`. The dogs then keep any win, and the jaguar avoids losing moves.
        pub(crate) table: Option<arena_sdk::LargeFile>;
        /// Worth of a captured dog.
        pub(crate) capture: i32 = 2000, in 0..=5000;
        /// Worth of a move that is sure to win a dog; one that is likely to gets a share.
        pub(crate) snare: i32 = 2000, in 0..=5000;
        /// Worth of each point that the jaguar can walk to: its territory.
        pub(crate) territory: i32 = 20, in 0..=100;
        /// Cost of each point by which the territory is smaller than 12.
        pub(crate) confinement: i32 = 200, in 0..=1000;
        /// Worth of each point within two steps of the jaguar that it can walk to.
        pub(crate) room: i32 = 25, in 0..=100;
        /// Cost of each point by which those, with its own, are fewer than 6.
        pub(crate) cramp: i32 = 500, in 0..=2000;
        /// Further worth of each of those among the nine inner points of the square.
        pub(crate) centre: i32 = 25, in 0..=100;
        /// Cost of having none of the inner points within two steps.
        pub(crate) rim: i32 = 300, in 0..=2000;
        /// Worth of each dog that could be jumped from the territory.
        pub(crate) loose: i32 = 15, in 0..=100;
        /// Worth of each step between a dog and the jaguar.
        pub(crate) distance: i32 = 4, in 0..=30;
        /// Worth of each point beside the jaguar's own.
        pub(crate) lines: i32 = 10, in 0..=50;
        /// Cost of the jaguar's being in the den.
        pub(crate) den: i32 = 400, in 0..=1000;
        /// As jaguar, it hurries when it has fewer plies than this for each capture that it needs.
        pub(crate) leisure: i32 = 200, in 1..=1000;
        /// The freedom that a jaguar in a hurry gives up in order to hunt.
        pub(crate) daring: i32 = 650, in 0..=2000;
        /// In a hurry, the worth of moving to where one more dog is loose.
        pub(crate) prey: i32 = 40, in 0..=200;
        /// In a hurry, the worth of moving a rank nearer the dogs' home.
        pub(crate) home: i32 = 60, in 0..=200;
        /// As jaguar, the most random worth added to a step, which keeps it roaming.
        pub(crate) roam: i32 = 10, in 0..=200;
        /// Cost of moving into a position, for each time that it has occurred.
        pub(crate) stalling: i32 = 150, in 0..=500;
        /// How much worse a draw is than a level position with the present captures.
        pub(crate) contempt: i32 = 900, in -2000..=3000;
    }
}
