//! A league in the browser. `arena-results` writes the pages; this crate adds what needs the game or
//! the network: films of recorded matches, a [site](write_site) of files, and the [`Server`].
//!
//! It prints nothing, and never writes to a league. A [contest's site](ContestSite) writes to its registry.

mod feedback;
mod film;
mod league_file;
mod one_page;
mod pages;
mod play;
mod playback;
mod reply;
mod server;
mod site;
mod study;

pub use feedback::{check_feedback, league_forfeits};
pub use one_page::add_matches;
pub use pages::Presentation;
pub use play::PlaySpec;
pub use server::{ContestSite, Download, Server, ServerSpec};
pub use site::{Written, write_site};

/// Is told of troubles whose details are for the organiser alone.
type Warn = std::sync::Arc<dyn Fn(String) + Send + Sync>;

/// A request that has panicked must not stop all later ones.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
