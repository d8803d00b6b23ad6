fsm_runtime::fsm!();
fsm_runtime::fsm!("bat.fsm" "owl.fsm");

fn main() {}
