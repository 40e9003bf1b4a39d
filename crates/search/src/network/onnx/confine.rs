//! Keeps the runtime's work on the calling thread, and its panics from the user.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once, mpsc};

use rten::RunOptions;

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// The result of `job`, with a panic as its error. The runtime panics on some damaged networks.
pub fn catch<R>(job: impl FnOnce() -> Result<R, String>) -> Result<R, String> {
    // Only a hook can keep a panic from being printed. All others go to the hook that was there.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CATCHING.get() {
                earlier(panic);
            }
        }));
    });
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(job));
    IS_CATCHING.set(was_catching);
    result.unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no reason given");
        Err(format!("the runtime gave up on the network ({})", torneio_rules::excerpt(text)))
    })
}

/// Like [`catch`], for a job that runs a model with the options that it is given.
///
/// The runtime's operators hand their work to the rayon pool that they are called in, or else to
/// the global one. So the calling thread is the only member of a new pool until the job ends.
/// rayon's own `use_current_thread` would leak the pool, and hold the thread in it for ever.
pub fn on_this_thread<R: Send + 'static>(
    job: impl FnOnce(RunOptions) -> Result<R, String> + Send + 'static,
) -> Result<R, String> {
    let job = || catch(|| job(RunOptions::default().with_thread_pool(Some(Arc::new(no_pool())))));
    // A thread cannot be in two pools. If the caller's own pool runs it, that pool gets the work.
    if rayon_core::current_thread_index().is_some() {
        return job();
    }
    let mut member = None;
    let builder = rayon_core::ThreadPoolBuilder::new().num_threads(1).spawn_handler(|thread| {
        member = Some(thread);
        Ok(())
    });
    let pool = builder.build().expect("a pool that starts no thread can be built");
    let (sender, result) = mpsc::sync_channel(1);
    pool.spawn(move || _ = sender.send(job()));
    // A member's loop returns once its pool is dropped and the pool's jobs are done.
    drop(pool);
    member.expect("the pool has one member").run();
    result.recv().expect("the job has run")
}

/// The runtime's stand-in for a pool on systems without threads, which runs a model where it is
/// called. It has no public constructor, and any other pool would move the work to another thread.
fn no_pool() -> rten::ThreadPool {
    // SAFETY: In rten 0.28.0, which Cargo.toml pins, this type's only field has the type that is
    // given here, and `None` is one of its ordinary values. `transmute` compiles only if the sizes
    // are equal, so the field is the whole of the type.
    unsafe { std::mem::transmute::<Option<rayon_core::ThreadPool>, rten::ThreadPool>(None) }
}
