/-!
`asking.py` puts imports before this text and a command after it. The question comes in the environment, so
that it is never read as a part of the file.
-/

namespace Premsel.Ask
open Lean Elab

def setting (name : String) : IO String := return (← IO.getEnv s!"PREMSEL_{name}").getD ""

/-- These run programs while a term is read. -/
def runsCode (kind : SyntaxNodeKind) : Bool :=
  [``Parser.Term.byTactic, ``Parser.Term.byTactic', ``byElab, ``includeStr].contains kind

elab "asked%" : term => do
  let statement ← ofExcept (Parser.runParserCategory (← getEnv) `term (← setting "GOAL"))
  if (statement.find? (runsCode ·.getKind)).isSome then
    throwError "a goal is a statement, and cannot hold `by`"
  Term.withoutErrToSorry <| Term.withSynthesize <| Term.elabType statement

def describe (name : Name) : MetaM (List (String × Json)) := do
  let statement ← Meta.ppExpr (← getConstVal name).type
  return [("name", toString name), ("statement", statement.pretty 1000)]

elab "list_premises" : tactic => Tactic.withMainContext do
  let goal ← Tactic.getMainGoal
  let found ← LibrarySuggestions.select goal { maxSuggestions := (← setting "COUNT").toNat! }
  let listed ← found.mapM fun it => return Json.mkObj ((← describe it.name) ++ [("score", toJson it.score)])
  logInfo (toJson listed).compress
  goal.admit

elab "describe_premise" : command => Command.liftTermElabM do
  let name := (← setting "PREMISE").toName
  logInfo (Json.mkObj ((← describe name) ++ [("documentation", toJson (← findDocString? (← getEnv) name))])).compress

end Premsel.Ask

set_option autoImplicit false
