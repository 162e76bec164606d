"""The method of MashMap 2 (Jain et al., 2017 and 2018), which the paper measures."""
