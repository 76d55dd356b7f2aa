//! The rules of `docs/values.md`. Each test shows a graph, runs it against the interpreter, and counts what it
//! allocates on each path. `INSTA_UPDATE=always` rewrites the graphs, which must then be read.

mod harness;

use harness::{Case, enter_loop};

/// The size of a `Point`, and of any object with up to eight bytes of fields.
const SMALL: u64 = 16;

/// Enough calls through an adapter for the entry that they want to be compiled.
const ADAPTED_CALLS: i64 = 50;

macro_rules! show {
    ($graph:expr) => {{
        let graph = $graph;
        insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(graph.0);
        });
        graph
    }};
}

mod sources {
    use super::*;

    #[test]
    fn a_value_of_any_origin_merges_with_a_new_one() {
        let case = Case::new("Sources$EveryOrigin").and_compile("", "outlined");
        show!(case.graph("escape"));
        case.run_all(0..14).allocates_nothing();
    }

    #[test]
    fn the_name_of_a_class_is_made_once() {
        Case::new("Sources$ClassName").run_all(0..4).allocates_nothing();
    }

    #[test]
    fn the_coder_of_a_string_literal_is_a_constant() {
        let case = Case::new("Sources$ConstantText");
        assert_eq!(show!(case.graph("reads")).count("coder"), 0);
        case.run_all(0..4).allocates_nothing();
    }

    #[test]
    fn a_type_guard_proves_the_class() {
        let case = Case::new("Sources$TypeGuard");
        let graph = show!(case.graph("reads"));
        assert!(graph.line_of("else unexpected_class") < graph.line_of("scalarize"));
        case.run_all(0..4).allocates_nothing();
    }

    #[test]
    fn a_receiver_is_scalarized_after_its_outlined_constructor() {
        let case = Case::new("Sources$Constructor");
        let graph = show!(case.graph("reads"));
        assert!(graph.line_of("invoke Outlined.<init>") < graph.line_of("= initialized"));
        assert!(graph.line_of("= initialized") < graph.line_of("scalarize"));
        case.run(5).allocates(1, SMALL);
    }

    #[test]
    fn a_field_is_loaded_once_across_calls_stores_and_loops() {
        let case = Case::new("Sources$Numbered");
        let graph = show!(case.graph("values"));
        assert_eq!((graph.count("scalarize"), graph.count("project")), (1, 1));
        case.run_all(0..4).allocates_nothing();
    }

    #[test]
    fn a_scalarization_stays_below_its_cast() {
        let case = Case::new("Sources$BelowCast");
        let graph = show!(case.graph("reads"));
        assert!(graph.line_of("is exactly Point") < graph.line_of("scalarize"));
        case.run_all(0..10).allocates_nothing();
    }

    #[test]
    fn a_value_scalarized_for_an_inner_call_stays_scalarized() {
        let case = Case::new("Sources$LateInlined").and_compile("", "outlined");
        assert_eq!(show!(case.graph("values")).count(".x"), 1);
        case.run(1).allocates_nothing();
    }

    #[test]
    fn a_null_test_reads_the_tag() {
        let case = Case::new("Sources$NullTest");
        assert_eq!(show!(case.graph("values")).count("is_null"), 0);
        case.run_all(0..6).allocates_nothing();
    }
}

mod merges {
    use super::*;

    #[test]
    fn new_heap_and_null_values_merge_into_field_phis() {
        let case = Case::new("Merges$Branches");
        show!(case.graph("reads"));
        case.run_all(0..6).allocates_nothing();
    }

    #[test]
    fn they_merge_at_a_loop_header_too() {
        let case = Case::new("Merges$LoopHeader");
        show!(case.graph("values"));
        case.run_all(0..6).allocates_nothing();
    }

    #[test]
    fn inputs_are_brought_to_one_depth() {
        let case = Case::new("Merges$Depths");
        show!(case.graph("values"));
        case.run_all(0..6).allocates_nothing();
    }

    #[test]
    fn a_cyclic_type_keeps_only_its_outermost_value_in_registers() {
        let case = Case::new("Merges$Cyclic");
        show!(case.graph("values"));
        case.run(1).allocates_nothing();
        case.run(5).allocates(4, 24);
    }

    #[test]
    fn an_exponential_type_stops_at_the_shape_limit() {
        let case = Case::new("Merges$Exponential");
        assert!(show!(case.graph("values")).count("project") < 64);
        case.run_all(0..4).allocates_nothing();
    }

    #[test]
    fn a_value_is_allocated_at_most_once_and_not_if_it_has_a_pointer() {
        let case = Case::new("Merges$OnePointer");
        show!(case.graph("values"));
        [0, 2].into_iter().for_each(|from_heap| case.run(from_heap).allocates_nothing());
        [1, 3].into_iter().for_each(|new| case.run(new).allocates(1, SMALL));
    }

    #[test]
    fn a_loop_allocates_an_invariant_value_on_its_first_trip_only() {
        let case = Case::new("Merges$OncePerLoop");
        show!(case.graph("values"));
        case.run(0).allocates_nothing();
        case.run(7).allocates(1, SMALL);
    }

    #[test]
    fn values_of_several_classes_are_told_apart_by_their_tags() {
        let case = Case::new("Merges$SeveralClasses").and_compile("", "outlined");
        assert_eq!(show!(case.graph("values")).count("class_of"), 0);
        case.run_all(0..6).allocates_nothing();
    }
}

mod larval {
    use super::*;

    #[test]
    fn a_half_built_value_is_rebuilt() {
        let case = Case::new("Larval$HalfBuilt");
        let graph = show!(case.graph("escape"));
        assert!(graph.line_of("virtual Labelled") < graph.line_of("else unreached"));
        case.run(7).allocates_nothing();
        case.run(-7).deoptimizes();
    }

    #[test]
    fn null_nested_and_heap_values_are_rebuilt() {
        show!(Case::new("Larval$MergedAtExit").graph("values"));
        for kind in 3..6 {
            let case = Case::new("Larval$MergedAtExit");
            case.run(kind).allocates_nothing();
            case.run(-kind).deoptimizes();
        }
    }

    #[test]
    fn an_initialized_local_is_scalarized_once_at_the_entry() {
        let graph = show!(enter_loop("Loops$Initialized", "Loops$Initialized.demo"));
        assert_eq!(graph.count("scalarize"), 2);
        assert!(graph.0.lines().skip(graph.line_of("jump")).all(|line| !line.contains("project")));
    }

    #[test]
    fn an_inner_loop_is_entered() {
        show!(enter_loop("Loops$Nested", "Loops$Nested.demo"));
    }

    #[test]
    fn a_larval_receiver_takes_its_stores() {
        let graph = show!(enter_loop("Loops$Prologue", "Loops$Prologue$Sum.<init>"));
        assert!(graph.line_of("larval Sum = parameter") < graph.line_of("store v0.total"));
    }

    #[test]
    fn a_larval_object_on_the_stack_is_scalarized_after_its_constructor() {
        let graph = show!(enter_loop("Loops$OnStack", "Loops$OnStack.demo"));
        assert_eq!(graph.count("larval Point = parameter"), 1);
        assert!(graph.line_of("= initialized") < graph.line_of("scalarize"));
    }

    #[test]
    fn a_loop_is_entered_under_a_lock() {
        assert!(show!(enter_loop("Loops$Locked", "Loops$Locked.demo")).count(" locks [") > 0);
    }
}

mod calls {
    use super::*;

    #[test]
    fn a_recursion_passes_and_returns_fields() {
        let case = Case::new("Calls$Recursive");
        show!(case.graph("values"));
        case.run_all(0..10).allocates_nothing();
    }

    #[test]
    fn a_direct_call_passes_its_receiver_as_fields() {
        let case = Case::new("Calls$Receiver");
        show!(case.graph("values"));
        // The adapter makes the object that the interpreter needs.
        case.run(3).allocates(1, SMALL);
        case.and_compile("$Scale", "outlined").run(3).allocates_nothing();
    }

    #[test]
    fn virtual_and_interface_calls_pass_fields() {
        let mut case = Case::new("Calls$Dispatched");
        assert_eq!(show!(case.graph("values")).count("invoke virtual"), 2);
        for class in ["$Right", "$Up", "$Down", "$Stay", "$Away", "$By"] {
            case = case.and_compile(class, "outlined");
        }
        // These fill the dispatch tables, and get `By` an entry that takes its receiver as a pointer.
        case.run_all(0..400);
        case.run_all(0..25).allocates_nothing();
    }

    #[test]
    fn an_erased_argument_and_result_travel_as_fields_to_an_entry_of_their_own() {
        let case = Case::new("Calls$Erased");
        show!(case.graph("values"));
        let case = case.and_compile("$Swap", "outlined(LPoint;)LPoint;");
        let case = case.and_compile("$Swap", "outlined(Ljava/lang/Object;)Ljava/lang/Object;");
        case.run_all(0..ADAPTED_CALLS);
        case.run(3).allocates_nothing();
    }

    #[test]
    fn so_does_a_value_in_an_erased_field_of_another() {
        let case = Case::new("Calls$ErasedField").and_compile("", "outlined");
        show!(case.graph("escape"));
        case.run_all(0..ADAPTED_CALLS);
        case.run_all(0..4).allocates_nothing();
    }

    #[test]
    fn a_value_too_wide_for_registers_stays_off_the_heap() {
        let case = Case::new("Calls$TooWide");
        show!(case.graph("values"));
        case.run_all(0..3).allocates_nothing();
    }

    #[test]
    fn economy_code_has_the_same_convention() {
        Case::economy("Calls$TooWide").run(1).allocates(1, 80);
        Case::economy("Sources$NullTest").run_all(0..6).allocates_nothing();
    }
}

mod flat {
    use super::*;

    #[test]
    fn an_array_of_a_sealed_type_holds_a_tag_and_shared_words() {
        let case = Case::new("Flat$Sealed");
        assert_eq!(show!(case.graph("values")).count("new "), 0);
        case.run_all(0..12).allocates_nothing();
    }

    #[test]
    fn a_flat_access_is_one_node_that_read_elimination_sees_through() {
        let case = Case::new("Flat$Field");
        let graph = show!(case.graph("reads"));
        assert_eq!((graph.count("load flat"), graph.count("store flat")), (1, 1));
        case.run_all(0..4).allocates_nothing();
    }

    #[test]
    fn elements_move_with_their_markers_and_references() {
        let case = Case::new("Flat$Elements");
        show!(case.graph("values"));
        case.run_all(0..18).allocates_nothing();
    }

    #[test]
    fn the_profile_makes_a_covariant_access_flat() {
        let case = Case::new("Flat$Covariant");
        assert_eq!(show!(case.graph("reads")).count("invoke"), 0);
        case.run_all(0..4).allocates_nothing();
        case.run(-1).deoptimizes();
    }

    #[test]
    fn arraycopy_and_clone_box_nothing() {
        let case = Case::new("Flat$Copies");
        show!(case.graph("reads"));
        case.run_all(0..4).allocates_nothing();
    }
}

mod operations {
    use super::*;

    #[test]
    fn equality_compares_bits() {
        let case = Case::new("Operations$Equality");
        let graph = show!(case.graph("values"));
        assert_eq!((graph.count("substitutable"), graph.count("reinterpret")), (0, 2));
        case.run_all(0..9).allocates_nothing();
    }

    #[test]
    fn equality_of_objects_follows_the_profile() {
        let case = Case::new("Operations$ProfiledEquality");
        assert_eq!(show!(case.graph("values")).count("substitutable"), 0);
        case.run_all(0..15).allocates_nothing();
        case.run(-9).deoptimizes();
    }

    #[test]
    fn the_identity_hash_is_arithmetic() {
        let case = Case::new("Operations$Hash");
        assert_eq!(show!(case.graph("values")).count("identity_hash"), 0);
        case.run_all(0..3).allocates_nothing();
    }

    #[test]
    fn boxing_is_construction() {
        let case = Case::new("Operations$Boxing");
        show!(case.graph("values"));
        case.run_all(0..9).allocates_nothing();
    }
}

mod identity {
    use super::*;

    #[test]
    fn an_object_is_allocated_only_on_the_path_that_publishes_it() {
        let case = Case::new("Identity$EscapesOnOnePath");
        assert_eq!(show!(case.graph("escape")).count("lock "), 0);
        case.run(1).allocates_nothing();
        case.run(4).allocates(1, SMALL);
    }

    #[test]
    fn an_object_stays_virtual_after_a_rare_escape_rejoins() {
        let case = Case::new("Identity$UsedAfterRareEscape");
        show!(case.graph("reads"));
        case.run_all(3..16).allocates_nothing();
        case.run_all(16..19).allocates(3, SMALL);
    }

    #[test]
    fn an_elided_lock_is_held_after_a_deoptimization() {
        let case = Case::new("Identity$LockedAtExit");
        show!(case.graph("escape"));
        case.run(1).allocates_nothing();
        case.run(-1).deoptimizes();
    }

    #[test]
    fn a_small_array_becomes_loop_phis() {
        let case = Case::new("Identity$SmallArray");
        show!(case.graph("reads"));
        case.run_all(0..9).allocates_nothing();
    }

    #[test]
    fn a_short_loop_is_unrolled_so_that_its_array_disappears() {
        let case = Case::new("Identity$Varargs");
        assert_eq!(show!(case.graph("escape")).count("jump"), 0);
        case.run_all(0..3).allocates_nothing();
    }

    #[test]
    fn a_captured_lambda_is_inlined_whatever_the_profile_says() {
        let case = Case::new("Identity$Lambdas");
        assert_eq!(show!(case.graph("escape")).count("invoke"), 0);
        case.run(6).allocates_nothing();
    }

    #[test]
    fn a_loop_keeps_a_field_in_a_register_and_checks_its_range_once() {
        let case = Case::new("Identity$ReadOnce");
        let graph = show!(case.graph("values"));
        assert_eq!((graph.count("load v0.count"), graph.count("= below")), (1, 0));
        case.run_all(0..7).allocates_nothing();
        case.run(-1).deoptimizes();
    }

    #[test]
    fn an_argument_of_a_cold_call_stays_virtual_on_the_hot_path() {
        let case = Case::new("Identity$ColdCallee").and_compile("", "outlined");
        show!(case.graph("reads"));
        case.run_all(1..16).allocates_nothing();
        case.run(16).allocates(1, SMALL);
    }

    #[test]
    fn a_large_callee_is_inlined_for_the_allocation_that_it_saves() {
        let case = Case::new("Identity$LargeCallee");
        assert_eq!(case.graph("escape").count("invoke"), 0);
        case.run(77).allocates_nothing();
    }

    #[test]
    fn a_chain_of_new_objects_is_walked_and_inlined_whatever_the_profile_says() {
        let case = Case::new("Identity$Chain");
        assert_eq!(show!(case.graph("reads")).count("invoke"), 0);
        case.run(6).allocates_nothing();
    }

    #[test]
    fn a_caught_exception_gets_its_trace_only_if_it_escapes() {
        let case = Case::new("Identity$Caught");
        assert_eq!(show!(case.graph("escape")).count("new "), 0);
        case.run_all(0..4).allocates_nothing();
        case.run(-1).deoptimizes();
    }
}

mod branches {
    use super::*;

    #[test]
    fn an_erratic_branch_becomes_selects_and_a_regular_one_stays() {
        let case = Case::new("Loops$Unpredictable");
        let graph = show!(case.graph("values"));
        assert_eq!((graph.count("= select"), graph.count("branch")), (2, 1));
        case.run_all(0..16).allocates_nothing();
    }
}
