"""The search for counterexamples. It proposes and shrinks instances, and is believed only after check agrees."""
