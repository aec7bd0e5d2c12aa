% A whole library, and a goal that needs four of its facts.
include('library/statements.p').
include('goal.p').
