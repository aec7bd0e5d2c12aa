module

public import Premsel
public meta import Lean.Elab.Command

/-!
In a file that imports this, every `replay.every`th theorem is first tried as an `example`. What came of it
is printed as a line of JSON. `lean_replay.py` makes such files.
-/

public meta section

namespace Replay
open Lean Elab Tactic Premsel

register_option replay.every : Nat := { defValue := 6, descr := "one theorem in this many is tried" }
register_option replay.contenders : String := {
  defValue := "", descr := "the contenders to try, between commas; with none, the candidates for the schedule" }

/-- One `grind` ran for nine minutes within its heartbeats. -/
def mostMillis := 30000
def candidateMillis := 600

/-- `try?` ends with `sorry` when it has a suggestion, and fails otherwise. -/
elab "has_suggestion" : tactic => do
  let saved ← saveState
  evalTactic (← `(tactic| try?))
  saved.restore
  liftMetaFinishingTactic (·.admit (synthetic := false))

def useLeansSelector : CoreM Unit := do
  let env ← getEnv
  let some module := env.getModuleIdx? `Lean.LibrarySuggestions.Default | throwError "Lean has no default selector"
  let names := LibrarySuggestions.librarySuggestionsExt.getModuleEntries env module
  setEnv (LibrarySuggestions.librarySuggestionsExt.addEntry env names[0]!)

/-- Whether a script closes the goal, and the microseconds that it took. -/
def timed (goal : MVarId) (script : String) (millis : Nat) : TermElabM Json := do
  let started ← IO.monoNanosNow
  let { success, .. } ← race goal #[⟨script, millis⟩] 1 ((← IO.monoMsNow) + millis + 100)
  return toJson (success.isSome, ((← IO.monoNanosNow) - started) / 1000)

def query (goal : MVarId) : TermElabM Json := do
  let started ← IO.monoNanosNow
  let found ← LibrarySuggestions.select goal
  return toJson (!found.isEmpty, ((← IO.monoNanosNow) - started) / 1000)

def contend (goal : MVarId) (contender : String) : TermElabM Json := withoutModifyingEnv do
  if contender.startsWith "Lean's" then useLeansSelector
  match contender with
  | "query" | "query again" | "Lean's query" | "Lean's query again" => query goal
  | "grind" | "Lean's grind" => timed goal "intros; grind +suggestions" mostMillis
  | "Lean's try?" => timed goal "has_suggestion" mostMillis
  | script => timed goal script mostMillis

def candidates : List Plan :=
  let plans (opening : Opening) (choices : List (Closer × Nat × Nat)) : List Plan :=
    choices.map fun (closer, theorems, definitions) => ⟨opening, closer, theorems, definitions, candidateMillis⟩
  plans .direct [
    (.grind, 0, 0), (.grind, 0, 3), (.grind, 3, 1), (.grind, 8, 2), (.grind, 16, 0), (.grind, 32, 1),
    (.freeGrind, 4, 1), (.freeGrind, 10, 0), (.simp, 4, 1), (.simpAll, 0, 3), (.simpAll, 2, 0), (.simpAll, 8, 0),
    (.simpThenGrind, 8, 2), (.solveByElim, 6, 0)]
  ++ plans .ext [(.grind, 8, 1), (.simpAll, 4, 1)]
  ++ plans (.induction 0) [(.grind, 0, 3), (.grind, 6, 3), (.grind, 16, 1), (.simpAll, 4, 3), (.simpThenGrind, 6, 3)]
  ++ plans (.induction 1) [(.grind, 6, 3)]
  ++ plans (.funInduction 0) [(.grind, 6, 3), (.simpAll, 4, 3)]
  ++ plans .cases [(.grind, 8, 2), (.simpAll, 4, 2), (.simpThenGrind, 12, 1)]

def tryCandidates (goal : MVarId) : TermElabM (List (String × Json)) := do
  let material ← gather goal ((← rank goal rankedForTactic fun _ => pure true).facts.map (·.name))
  let mut (outcomes, known) := ([], ({} : Std.HashMap String Json))
  for plan in candidates do
    if let some script := plan.script? material then
      let outcome ← known[script.text]?.getDM (timed goal script.text plan.millis)
      let name := s!"{repr plan.opening}, {repr plan.closer}, {plan.theorems}, {plan.definitions}"
      (outcomes, known) := ((name, outcome) :: outcomes, known.insert script.text outcome)
  return outcomes

elab "trial" : tactic => withMainContext do
  let (goal, contenders) := (← getMainGoal, replay.contenders.get (← getOptions))
  let outcomes ← withOptions (maxHeartbeats.set · 30000) <| withTheReader Core.Context ({ · with maxHeartbeats := 30000000 }) do
    if contenders.isEmpty then tryCandidates goal
    else (contenders.splitOn ",").mapM fun name => return (name, ← withCurrHeartbeats (contend goal name))
  let some path ← IO.getEnv "REPLAY_OUTPUT" | throwError "REPLAY_OUTPUT is not set"
  IO.FS.withFile path .append (·.putStrLn (Json.mkObj outcomes).compress)
  admitGoal goal

initialize theoremsSeen : IO.Ref Nat ← IO.mkRef 0

open Command in
/-- It declines in the end, so Lean goes on to elaborate the theorem itself. -/
@[command_elab Lean.Parser.Command.declaration]
def tryFirst : CommandElab := fun command => do
  if let `($_:declModifiers theorem $_:declId $binders* : $statement $_:declVal) := command then
    if (← theoremsSeen.modifyGet fun count => (count, count + 1)) % replay.every.get (← getOptions) == 0 then
      elabCommand (← `(set_option maxHeartbeats 0 in example $binders* : $statement := by trial))
  throwUnsupportedSyntax

end Replay
