% A small library of sets, lists and numbers, oldest fact first.

fof(extensionality, axiom, ![A,B]: ((![X]: (in(X,A) <=> in(X,B))) => A = B)).
fof(subset_def, axiom, ![A,B]: (subset(A,B) <=> ![X]: (in(X,A) => in(X,B)))).
fof(empty_def, axiom, ![X]: ~in(X,empty)).
fof(union_def, axiom, ![A,B,X]: (in(X,union(A,B)) <=> (in(X,A) | in(X,B)))).
fof(meet_def, axiom, ![A,B,X]: (in(X,meet(A,B)) <=> (in(X,A) & in(X,B)))).
fof(minus_def, axiom, ![A,B,X]: (in(X,minus(A,B)) <=> (in(X,A) & ~in(X,B)))).
fof(power_def, axiom, ![A,B]: (in(B,power(A)) <=> subset(B,A))).
fof(disjoint_def, axiom, ![A,B]: (disjoint(A,B) <=> ~?[X]: (in(X,A) & in(X,B)))).
fof(subset_refl, theorem, ![A]: subset(A,A)).
fof(subset_trans, theorem, ![A,B,C]: ((subset(A,B) & subset(B,C)) => subset(A,C))).
fof(subset_antisym, theorem, ![A,B]: ((subset(A,B) & subset(B,A)) => A = B)).
fof(empty_subset, theorem, ![A]: subset(empty,A)).
fof(union_left, theorem, ![A,B]: subset(A,union(A,B))).
fof(union_right, theorem, ![A,B]: subset(B,union(A,B))).
fof(union_least, theorem, ![A,B,C]: ((subset(A,C) & subset(B,C)) => subset(union(A,B),C))).
fof(union_comm, theorem, ![A,B]: union(A,B) = union(B,A)).
fof(union_empty, theorem, ![A]: union(A,empty) = A).
fof(meet_left, theorem, ![A,B]: subset(meet(A,B),A)).
fof(meet_right, theorem, ![A,B]: subset(meet(A,B),B)).
fof(meet_greatest, theorem, ![A,B,C]: ((subset(C,A) & subset(C,B)) => subset(C,meet(A,B)))).
fof(meet_comm, theorem, ![A,B]: meet(A,B) = meet(B,A)).
fof(minus_subset, theorem, ![A,B]: subset(minus(A,B),A)).
fof(minus_disjoint, theorem, ![A,B]: disjoint(minus(A,B),B)).
fof(disjoint_sym, theorem, ![A,B]: (disjoint(A,B) => disjoint(B,A))).
fof(disjoint_subset, theorem, ![A,B,C]: ((subset(A,B) & disjoint(B,C)) => disjoint(A,C))).
fof(power_self, theorem, ![A]: in(A,power(A))).
fof(power_mono, theorem, ![A,B]: (subset(A,B) => subset(power(A),power(B)))).

fof(succ_not_zero, axiom, ![N]: succ(N) != zero).
fof(succ_injective, axiom, ![M,N]: (succ(M) = succ(N) => M = N)).
fof(plus_zero, axiom, ![N]: plus(zero,N) = N).
fof(plus_succ, axiom, ![M,N]: plus(succ(M),N) = succ(plus(M,N))).
fof(plus_comm, axiom, ![M,N]: plus(M,N) = plus(N,M)).
fof(at_most_def, axiom, ![M,N]: (at_most(M,N) <=> ?[K]: plus(K,M) = N)).
fof(plus_zero_right, theorem, ![N]: plus(N,zero) = N).
fof(plus_one, theorem, ![N]: plus(N,succ(zero)) = succ(N)).
fof(at_most_refl, theorem, ![N]: at_most(N,N)).
fof(zero_at_most, theorem, ![N]: at_most(zero,N)).

fof(length_nil, axiom, length(nil) = zero).
fof(length_cons, axiom, ![X,L]: length(cons(X,L)) = succ(length(L))).
fof(length_append, axiom, ![L,M]: length(append(L,M)) = plus(length(L),length(M))).
fof(cons_not_nil, theorem, ![X,L]: cons(X,L) != nil).
fof(length_append_comm, theorem, ![L,M]: length(append(L,M)) = length(append(M,L))).
fof(length_suffix, theorem, ![L,M]: at_most(length(M),length(append(L,M)))).
fof(length_snoc, theorem, ![X,L]: length(append(L,cons(X,nil))) = succ(length(L))).
