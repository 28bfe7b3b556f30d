"""The cuts of dynamicTreeCut and WGCNA, which leave some observations out, and their colours."""
