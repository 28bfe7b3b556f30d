"""What is fetched: installers from PyPI, some files from Debian, the rest from conda-forge."""

INSTALLERS = ("py-rattler==0.30.0", "uv==0.14.0")

REFERENCE_VERSION = "4.5"
REFERENCE = (
    "r-base==4.5.3",
    "r-ape==5.8_1",
    "r-bit64==4.8.6",
    "r-cluster==2.1.8.3",
    "r-dendextend==1.19.1",
    "r-dplyr==1.2.1",
    "r-dynamictreecut==1.63_1",
    "r-gplots==3.3.0",
    "r-mass==7.3_66",
    "r-pheatmap==1.0.13",
    "r-pvclust==2.2_0",
    "r-rcolorbrewer==1.1_3",
    "r-vegan==2.7_5",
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

ARM_EMULATOR = ("qemu-execve-aarch64==10.2.2", "sysroot_linux-aarch64==2.34")
EMULATED_PYTHON = "3.12"
ARM_R = ("r-base==4.5.3",)

# Files of Debian 13: the path in its pool, and the SHA-256.
ARM_CLUSTER = (
    "c/cluster/r-cran-cluster_2.1.8.1-1_arm64.deb",
    "a627f5e633d486aafca12d79bee3c16e1c7e446ecc42cbbb72c786e72bb1ba52",
)
R_SOURCE = (
    "r/r-base/r-base_4.5.0.orig.tar.gz",
    "3b33ea113e0d1ddc9793874d5949cec2c7386f66e4abfb1cef9aec22846c3ce1",
)
CLUSTER_SOURCE = (
    "c/cluster/cluster_2.1.8.1.orig.tar.gz",
    "4b95b78e09b17ddca72edc0bb180c753c004ed2f61c3eb12e0451ac77f441e57",
)

# conda-forge has no vegan for ARM, and Debian's is older than the reference's.
ARM_VEGAN = (
    "r/r-cran-vegan/r-cran-vegan_2.6-10+dfsg-3_arm64.deb",
    "9baa310a2503f1f0d909187208278647ca73d6a1da56f8404bf75e5296771bf8",
)
VEGAN_SOURCE = (
    "r/r-cran-vegan/r-cran-vegan_2.6-10+dfsg.orig.tar.xz",
    "f85a00d85b5bbfb7876d3146f1a3a9daca98d4e37ecfddf941e5b87f64af80b1",
)

# conda-forge has no WGCNA, and the Rs with ARM's arithmetic need a dynamicTreeCut.
WGCNA = (
    "r/r-cran-wgcna/r-cran-wgcna_1.73-1_amd64.deb",
    "6601b9e76e476e17fa2d0b925c34baf2a9e14545cea166450db662c12d0301e7",
)
FASTCLUSTER = (
    "r/r-cran-fastcluster/r-cran-fastcluster_1.3.0-1_amd64.deb",
    "cd377be990af1cf822836ea150fc09145f85c6640f8372b95d3c8bfa3eae2376",
)
DYNAMIC_TREE_CUT = (
    "r/r-cran-dynamictreecut/r-cran-dynamictreecut_1.63-1-3_all.deb",
    "3aa01ea912725d7b6954e1b5172a6bcde452b89b59696e892d08948b67396ecb",
)
