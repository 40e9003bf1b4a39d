//! The memory that a Slurm job asked for. By default Slurm sets no control group for it, and only
//! tells the job in its environment. A job that takes more harms others on the node, or is killed.

/// This task's share in bytes, if it runs in a job with a limit. `variable` reads the environment.
pub(super) fn memory_of_task(variable: impl Fn(&str) -> Option<String>) -> Option<u64> {
    let number = |name: &str| variable(name)?.trim().parse::<u64>().ok();
    let product = |each, count: Option<u64>| Some(number(each)?.saturating_mul(count.unwrap_or(1)));
    let cpus = number("SLURM_CPUS_ON_NODE").or_else(|| number("SLURM_CPUS_PER_TASK"));
    let mebibytes = number("SLURM_MEM_PER_NODE")
        .or_else(|| product("SLURM_MEM_PER_CPU", cpus))
        .or_else(|| product("SLURM_MEM_PER_GPU", number("SLURM_GPUS_ON_NODE")));
    // `srun` may start several tasks on a node. `2(x3),1` is two on each of three nodes, and one.
    let layout = variable("SLURM_STEP_TASKS_PER_NODE").unwrap_or_default();
    let tasks = layout.split(',').filter_map(|nodes| nodes.split('(').next()?.parse::<u64>().ok());
    // `--mem=0` asks for all that the node has.
    let limit = mebibytes.filter(|&mebibytes| mebibytes > 0)?;
    Some(limit.saturating_mul(1 << 20) / tasks.fold(1, u64::max))
}

#[cfg(test)]
mod tests {
    use super::memory_of_task;

    #[test]
    fn each_way_of_asking_for_memory_gives_a_limit() {
        for (environment, mebibytes) in [
            ("", None),
            ("MEM_PER_NODE=100", Some(100)),
            ("MEM_PER_NODE=0", None),
            ("MEM_PER_NODE=lots", None),
            ("MEM_PER_CPU=100 CPUS_ON_NODE=4", Some(400)),
            ("MEM_PER_CPU=100 CPUS_PER_TASK=3", Some(300)),
            ("MEM_PER_GPU=100 GPUS_ON_NODE=2", Some(200)),
            ("MEM_PER_NODE=600 STEP_TASKS_PER_NODE=2(x3),3", Some(200)),
        ] {
            let variable = |name: &str| {
                let mut settings = environment.split(' ').filter_map(|it| it.split_once('='));
                settings.find(|(key, _)| name == format!("SLURM_{key}")).map(|it| it.1.to_owned())
            };
            assert_eq!(memory_of_task(variable), mebibytes.map(|it| it << 20), "{environment}");
        }
    }
}
