//! The error of a parameter or setting.

/// Why parameters or settings cannot be used, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(String);

impl Refusal {
    /// A refusal that gives `reason`.
    pub fn new(reason: impl ToString) -> Self {
        Self(reason.to_string())
    }

    /// A refusal of the parameter `name`.
    pub fn of(name: &str, reason: impl std::fmt::Display) -> Self {
        Self(format!("`{name}`: {reason}"))
    }
}
