module

-- The selector that is imported last is the one in use.
public import Lean.LibrarySuggestions.Default
public meta import Premsel.Ranking
public meta import Premsel.Usable

/-!
# premsel as Lean's library suggestions engine

`suggestions`, `grind +suggestions`, `simp? +suggestions` and `try?` all ask it.
-/

public meta section

namespace Premsel
open Lean Meta LibrarySuggestions

-- On theorems of `Std`, 7, 12, 20 and 32 facts close 60, 69, 74 and 77 in a hundred.
register_option premsel.grindSuggestions : Nat := {
  defValue := 32
  descr := "the most facts that `grind +suggestions` gets from premsel; a hundred would drown it"
}

register_option premsel.simpSuggestions : Nat := {
  defValue := 8
  descr := "the most facts that `simp`, `simp_all` and `solve_by_elim` get from premsel"
}

/-- How many facts serve a caller, and which. -/
def wishesOf (caller : Option String) (goal : MVarId) : MetaM (Option Nat × (Name → MetaM Bool)) := do
  let options ← getOptions
  match caller with
  | some "grind" =>
    let present ← goal.getConstants
    -- Unfolding what the goal does not mention only makes it larger.
    let isWorthUnfolding (name : Name) := pure (present.contains name) <&&> isDefinition name
    return (some (premsel.grindSuggestions.get options), fun name => isNewToGrind name <&&> (isWorthUnfolding name <||> isTheorem name))
  -- `simp` would unfold a definition before any lemma about it could apply.
  | some "simp" | some "simp_all" =>
    return (some (premsel.simpSuggestions.get options), fun name => isNewToSimp name <&&> isTheorem name <&&> isRewriteRule name)
  | some "solve_by_elim" => return (some (premsel.simpSuggestions.get options), isTheorem)
  | _ => return (none, fun _ => pure true)

@[library_suggestions]
def selector : Selector := fun goal config => do
  let (most, serves) ← wishesOf config.caller goal
  let count := min config.maxSuggestions (most.getD config.maxSuggestions)
  -- No fact has a flag such as `=`: Lean 4.33's `grind` fails on any.
  return (← rank goal count fun name => config.filter name <&&> serves name).facts

end Premsel
