//! The reference enemies, compiled. `cargo test` runs the `test` blocks in their files.

fsm_runtime::fsm!("enemies/grunt.fsm");
fsm_runtime::fsm!("enemies/dragon.fsm");
fsm_runtime::fsm!("enemies/guard.fsm");
fsm_runtime::fsm!("enemies/turret.fsm");
fsm_runtime::fsm!("enemies/boss.fsm");
fsm_runtime::fsm!("enemies/soldier.fsm");
fsm_runtime::fsm!("enemies/duelist.fsm");
fsm_runtime::fsm!("enemies/hero.fsm");

// Heirs named in one call share their types, and an enum that holds any of them.
fsm_runtime::fsm!("enemies/brawler.fsm", "enemies/archer.fsm");
fsm_runtime::fsm!("enemies/ghoul.fsm", "enemies/shaman.fsm");
fsm_runtime::fsm!(
    "enemies/fighter.fsm",
    "enemies/mage.fsm",
    "enemies/troll.fsm"
);

/// Pages whose Rust names the reference enemies by their paths.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../README.md")]
    mod readme {}

    #[doc = include_str!("../../docs/api.md")]
    mod api {}

    #[doc = include_str!("../../docs/tracing.md")]
    mod tracing {}

    #[doc = include_str!("../../docs/saves.md")]
    mod saves {}

    #[doc = include_str!("../../docs/hot-reload.md")]
    mod hot_reload {}

    #[doc = include_str!("../../docs/running-game.md")]
    mod running_game {}

    #[doc = include_str!("../../docs/rollback.md")]
    mod rollback {}
}
