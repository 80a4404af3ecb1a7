"""What LaTeX's commands and Unicode's characters show on the page, with one name for each thing shown."""

from __future__ import annotations

import unicodedata


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _synonyms(table: dict[str, str]) -> dict[str, str]:
    return {spelling: name for name, spellings in table.items() for spelling in spellings.split()}


LETTERS = commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi varpi "
    "rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi "
    "Psi Omega varGamma varDelta varTheta varLambda varXi varPi varSigma varUpsilon varPhi varPsi varOmega "
    "ell partial nabla hbar imath jmath aleph"
)
WORDS = commands(
    "log ln lg exp sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan det dim ker deg gcd hom arg "
    "min max inf sup lim liminf limsup Pr"
)
STEPS = {"=", "<", ">", ":=", "=:"} | commands(
    "ne le ge prec succ preceq succeq equiv doteq approx sim simeq cong propto asymp ll gg lesssim gtrsim approxeq "
    "nless ngtr nleq ngeq nsim"
)
MEMBERSHIPS = commands("in notin ni subset subseteq subsetneq supset supseteq")
ARROWS = commands("to mapsto leftarrow leftrightarrow uparrow downarrow rightsquigarrow hookrightarrow")
IMPLICATIONS = commands("Rightarrow Leftarrow iff therefore because")
QUANTIFIERS = commands("forall exists")
RELATIONS = STEPS | MEMBERSHIPS | ARROWS
OPERATORS = {"+", "-", "*", "/"} | commands(
    "pm mp cdot times div circ odot otimes oplus ominus oslash star bullet cup cap setminus wedge vee"
)
LARGE_OPERATORS = commands("sum prod int iint oint bigcup bigcap bigoplus bigotimes")
PUNCTUATION = {",", ";", "."}
SIGNS = (
    RELATIONS
    | IMPLICATIONS
    | QUANTIFIERS
    | OPERATORS
    | LARGE_OPERATORS
    | PUNCTUATION
    | {":", "!", "?"}
    | commands("top perp dagger ddagger dots infty mid parallel prime emptyset neg sharp flat triangle square # %")
)
ACCENTS = commands("hat bar tilde vec dot ddot check breve acute grave mathring underline")
SYNONYMS = _synonyms(
    {
        r"\le": r"\leq \leqslant \leqq ≤ ⩽ ≦",
        r"\ge": r"\geq \geqslant \geqq ≥ ⩾ ≧",
        r"\ne": r"\neq ≠",
        "<": r"\lt \textless",
        ">": r"\gt \textgreater",
        "=": r"\Relbar",
        ":=": r"\coloneqq \coloneq \colonequals \Coloneqq \triangleq ≔ ≜ ≝",
        "=:": r"\eqqcolon \eqcolon \equalscolon ≕",
        ":": r"\colon \vcentcolon \ordinarycolon",
        r"\preceq": r"\preccurlyeq ⪯ ≼",
        r"\succeq": r"\succcurlyeq ⪰ ≽",
        r"\approx": r"\thickapprox ≈",
        r"\sim": r"\thicksim ∼",
        r"\propto": r"\varpropto ∝",
        r"\to": r"\rightarrow \longrightarrow → ⟶",
        r"\mapsto": r"\longmapsto ↦",
        r"\leftarrow": r"\gets \longleftarrow ←",
        r"\leftrightarrow": r"\longleftrightarrow ↔",
        r"\Rightarrow": r"\implies \Longrightarrow ⇒ ⟹",
        r"\Leftarrow": r"\impliedby \Longleftarrow ⇐ ⟸",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔ ⟺",
        r"\dots": r"\ldots \cdots \vdots \ddots \dotsc \dotsb \dotsm \dotsi \dotso \hdots … ⋯ ⋮ ⋱",
        r"\top": r"\intercal ⊤ ⊺",
        r"\perp": r"\bot ⊥",
        r"\dagger": r"\dag †",
        r"\cdot": r"\cdotp \centerdot · ⋅",
        r"\emptyset": r"\varnothing ∅",
        r"\wedge": r"\land ∧",
        r"\vee": r"\lor ∨",
        r"\setminus": r"\backslash ∖",
        "*": r"\ast ∗",
        "-": "− –",
        "'": "′ ’",
        "|": r"\vert ∣",
        r"\|": r"\Vert ‖ ∥",
        r"\langle": r"\lang",
        r"\rangle": r"\rang",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "(": r"\lparen",
        ")": r"\rparen",
        "^": r"\sp",
        "_": r"\sb",
        r"\hat": r"\widehat",
        r"\bar": r"\overline \widebar",
        r"\tilde": r"\widetilde",
        r"\vec": r"\overrightarrow",
        r"\frac": r"\tfrac \dfrac \cfrac \nicefrac \sfrac",
        "\\\\": r"\cr \newline \tabularnewline",
    }
) | {
    pair[0]: "\\" + pair[1:]
    for pair in (  # noqa: SIM905
        "×times ÷div ±pm ∓mp ∘circ ⊙odot ⊗otimes ⊕oplus ⋆star ∑sum ∏prod ∫int ∞infty ∂partial ∇nabla ℓell ∈in ∉notin "
        "⊂subset ⊆subseteq ∪cup ∩cap ∀forall ∃exists ≡equiv ≐doteq ≃simeq ≅cong ≺prec ≻succ ≪ll ≫gg ≲lesssim ≳gtrsim "
        "⟨langle ⟩rangle λlambda ΛLambda εvarepsilon ϵepsilon φvarphi ϕphi ϑvartheta ϱvarrho ςvarsigma µmu ∆Delta"
    ).split()
}
NEGATIONS = {"=": r"\ne", r"\in": r"\notin", "<": r"\nless", ">": r"\ngtr", r"\le": r"\nleq", r"\ge": r"\ngeq"}

FONTS = _synonyms(
    {
        "": r"\mathit \mathnormal",
        r"\mathbf": r"\mathbf \mathbfup \symbf",
        r"\boldsymbol": r"\boldsymbol \bm \pmb \mathbold \mathbfit",
        r"\mathrm": r"\mathrm \mathup \operatorname \operatornamewithlimits",
        r"\mathbb": r"\mathbb \mathbbm \mathds \Bbb",
        **{font: font for font in commands("mathcal mathscr mathfrak mathsf mathtt")},
    }
)
FONT_SWITCHES = {r"\it": "", r"\mit": "", r"\cal": r"\mathcal", r"\boldmath": r"\boldsymbol"} | {
    "\\" + font: r"\math" + font for font in ("bf", "rm", "sf", "tt")
}
UPRIGHT = commands("mathrm mathsf mathtt")
TEXT_FONTS = dict.fromkeys(commands("text textrm textnormal textup textsc mbox hbox"), r"\mathrm") | {
    r"\textbf": r"\mathbf",
    r"\textsf": r"\mathsf",
    r"\texttt": r"\mathtt",
    r"\textit": "",
    r"\emph": "",
}

# Widths are in eighteenths of a quad.
SPACES = {" ": 0, "~": 6, "\\ ": 6, "\\\n": 6, r"\,": 3, r"\:": 4, r"\>": 4, r"\;": 5, r"\!": -3, r"\quad": 18} | {
    "\\" + name: width
    for name, width in {"qquad": 36, "hfill": 36, "enspace": 9, "thinspace": 3, "medspace": 4, "thickspace": 5}.items()
}
INVISIBLE = commands(
    "displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag relax protect allowbreak "
    "nobreak displaybreak strut mathstrut hline hdashline toprule midrule bottomrule qedhere qed negthinspace "
    "negmedspace negthickspace tiny scriptsize footnotesize small normalsize large Large xspace unboldmath / "
    "noindent centering smallskip medskip bigskip hfil IEEEyesnumber IEEEnonumber IEEEyessubnumber IEEEnosubnumber"
)
INVISIBLE_WITH_ARGUMENT = commands("label tag phantom hphantom vphantom color vspace cline noalign footnote")
TRANSPARENT = commands(
    "mathrel mathop mathbin mathord mathpunct mathinner mathopen mathclose boxed cancel bcancel xcancel smash "
    "ensuremath lefteqn mathclap mathllap mathrlap shoveleft shoveright Aboxed"
)
SIZES = {
    f"\\{size}{suffix}": (size, side)
    for size in ("big", "Big", "bigg", "Bigg")
    for suffix, side in (("", ""), ("l", "open"), ("r", "close"), ("m", "middle"))
} | {
    r"\left": ("left", "open"),
    r"\right": ("left", "close"),
    r"\mleft": ("left", "open"),
    r"\mright": ("left", "close"),
    r"\middle": ("left", "middle"),
}
DELIMITERS = {"|": ("|", ""), r"\|": ("‖", "")} | {
    spelling: (shape, side)
    for spellings, shapes in (
        ("( )", "()"),
        ("[ ]", "[]"),
        (r"\{ \}", "{}"),
        (r"\langle \rangle", "⟨⟩"),
        (r"\lvert \rvert", "||"),
        (r"\lVert \rVert", "‖‖"),
        (r"\lfloor \rfloor", "⌊⌋"),
        (r"\lceil \rceil", "⌈⌉"),
    )
    for spelling, shape, side in zip(spellings.split(), shapes, ("open", "close"))
}
MATRICES = {"matrix": "", "array": "", "subarray": ""} | {
    f"{letter}matrix": fence for letter, fence in zip("pbBvV", ("()", "[]", "{}", "||", "‖‖"))
}
ALIGNMENTS = {"split", "aligned", "alignedat", "gathered", "multlined", "align", "gather", "equation", "eqnarray"}
_UNICODE_FONTS = {"DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal", "BOLD ITALIC": r"\bm", "BOLD": r"\mathbf"}


def spelt_plainly(text: str) -> list[str]:
    """The tokens that show the same as this one, in the names of these tables."""
    if text in SYNONYMS:
        return [SYNONYMS[text]]
    if len(text) != 1 or text.isascii():
        return [text]
    if text.isspace():
        return [" "]
    name = unicodedata.name(text, "")
    if name.startswith(("GREEK SMALL LETTER ", "GREEK CAPITAL LETTER ")):
        letter = name.split(" ", 3)[3]
        command = "\\" + (letter.lower() if "SMALL" in name else letter.capitalize())
        return [command if command in LETTERS else text]
    if unicodedata.decomposition(text).startswith("<font>") and not any(w in name for w in ("SANS", "FRAKTUR", "MONO")):
        font = next((font for words, font in _UNICODE_FONTS.items() if words in name), r"\mathit")
        return ["{", font, *spelt_plainly(chr(int(unicodedata.decomposition(text).split()[1], 16))), "}"]
    return [text]
