//! Keeps Ctrl-C from leaving a temporary file.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

#[derive(Default)]
struct State {
    /// Whether a signal has its default effect at once.
    is_interruptible: Arc<AtomicBool>,
    /// The last signal received, or 0.
    pending_signal: Arc<AtomicUsize>,
}

/// Calls `action`. A SIGINT or SIGTERM that arrives meanwhile ends the process after it returns.
pub fn defer_termination(action: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    static STATE: OnceLock<State> = OnceLock::new();
    let is_first_call = STATE.get().is_none();
    let state = STATE.get_or_init(State::default);
    for signal in [SIGINT, SIGTERM].into_iter().filter(|_| is_first_call) {
        flag::register_usize(signal, state.pending_signal.clone(), signal as usize)?;
        flag::register_conditional_default(signal, state.is_interruptible.clone())?;
    }
    state.is_interruptible.store(false, Ordering::SeqCst);
    let result = action();
    state.is_interruptible.store(true, Ordering::SeqCst);
    match state.pending_signal.load(Ordering::SeqCst) {
        0 => result,
        signal => low_level::emulate_default_handler(signal as i32),
    }
}
