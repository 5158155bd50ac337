//! Figures of how a seat plays, such as how often it cooperates.

/// Means by name, in the order in which they were first counted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Counters(Vec<Counter>);

/// One of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Counter {
    /// What the game calls it.
    pub name: String,
    /// Over all the occasions.
    pub sum: f64,
    /// How often it could have been added to.
    pub occasions: f64,
}

impl Counters {
    /// Further names are ignored.
    pub const MOST: usize = 32;

    /// Adds `sum` over so many `occasions`, which may be none.
    pub fn add(&mut self, name: &str, sum: f64, occasions: f64) {
        let is_full = self.0.len() == Self::MOST;
        match self.0.iter_mut().find(|own| own.name == name) {
            Some(own) => (own.sum, own.occasions) = (own.sum + sum, own.occasions + occasions),
            None if is_full => {}
            None => self.0.push(Counter { name: name.to_owned(), sum, occasions }),
        }
    }

    /// Counts towards a rate: whether something `happened`, if there was an occasion for it.
    pub fn rate(&mut self, name: &str, is_occasion: bool, happened: bool) {
        self.add(name, u8::from(is_occasion && happened).into(), u8::from(is_occasion).into());
    }

    /// Each counter.
    pub fn iter(&self) -> impl Iterator<Item = &Counter> {
        self.0.iter()
    }
}
