% A goal alone: its premises come from --corpus.
fof(power_meet, conjecture, ![A,B]: subset(power(meet(A,B)), meet(power(A),power(B)))).
