//! What a game is called where it is not to be typed again.

use arena_results::render::game_caption;

use super::choice::GameChoice;

impl GameChoice {
    /// Its name, and the settings that the user gave.
    pub fn caption(&self) -> String {
        game_caption(&self.title, self.outside.as_ref().map(|_| &*self.name))
    }
}
