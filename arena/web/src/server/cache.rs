//! Keeps what is costly to make, up to a size.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use crate::lock;

const MOST_BYTES: usize = 32 << 20;
/// What an entry is taken to need beside its value.
const OVERHEAD: usize = 512;

type Entries<K, V> = HashMap<K, Arc<OnceLock<V>>>;

/// When it is full, it starts again empty.
pub(super) struct Cache<K, V>(Mutex<(Entries<K, V>, usize)>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Cache<K, V> {
    /// Those who ask for one key at once wait for one making. `size` gives a value's bytes, or `None`
    /// if it is not to be kept.
    pub(super) fn get(
        &self,
        key: K,
        make: impl FnOnce() -> V,
        size: impl FnOnce(&V) -> Option<usize>,
    ) -> V {
        let entry = lock(&self.0).0.entry(key.clone()).or_default().clone();
        let make = || {
            let value = make();
            let (entries, bytes) = &mut *lock(&self.0);
            match size(&value) {
                None => drop(entries.remove(&key)),
                Some(size) => {
                    *bytes += size + OVERHEAD;
                    if *bytes > MOST_BYTES {
                        entries.retain(|own, _| *own == key);
                        *bytes = size;
                    }
                }
            }
            value
        };
        entry.get_or_init(make).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_made_once_until_the_cache_is_full() {
        let (cache, mut made) = (Cache::default(), Vec::new());
        let third = Some(MOST_BYTES / 3);
        for (key, size) in [
            (1, third),
            (1, third),
            (2, None),
            (2, third),
            (1, third),
            (3, third),
            (3, third),
            (1, third),
        ] {
            cache.get(key, || made.push(key), |()| size);
        }
        assert_eq!(made, [1, 2, 2, 3, 1]);
    }
}
