"""The claim language: from text to a typed term with resolved names, and back.

    text -> surface tree, with positions -> elaboration in a context -> term

Only this folder reads a surface tree. Everything else holds unread text as a `Formula`, and works on a `Term`.
"""
