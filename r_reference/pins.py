"""What is fetched: the two installers from PyPI, and all else from conda-forge."""

INSTALLERS = ("py-rattler==0.30.0", "uv==0.14.0")

REFERENCE_VERSION = "4.5"
REFERENCE = (
    "r-base==4.5.3",
    "r-ape==5.8_1",
    "r-bit64==4.8.6",
    "r-cluster==2.1.8.3",
    "r-dplyr==1.2.1",
    "r-mass==7.3_66",
    "rpy2==3.6.8",
    "python=3.12",
)
WITH_NCI60 = (*REFERENCE, "r-islr2==1.3_2")

VERSIONS = {
    "3.4": ("r-base==3.4.1", "libgfortran==3.0.0"),  # Its own bound admits later ones, which fail.
    "3.6": ("r-base==3.6.3",),
    "4.2": ("r-base==4.2.3",),
    REFERENCE_VERSION: REFERENCE,
    "4.6": ("r-base==4.6.1",),
}

# The versions whose answers differ from the reference's, and so have a fixture of their own.
DIFFERING_VERSIONS = ("3.4", "4.6")
