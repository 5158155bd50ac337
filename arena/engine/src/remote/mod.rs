//! Bots that ask a service for their moves. Those moves are slow, cost money, and may not be had at all.
//!
//! A bot is remote once it has named its service. Each of its seats is a `seat`, which reports to the run's
//! `account` and to its own `paid_match`.

mod account;
mod forecast;
mod outages;
mod paid_match;
mod seat;
mod spec;

pub(crate) use account::Account;
pub use forecast::Forecast;
pub(crate) use outages::Unavailable;
pub(crate) use paid_match::{MatchBooks, PaidMatch, Payment};
pub(crate) use seat::RemoteSeat;
pub use spec::RemoteSpec;
