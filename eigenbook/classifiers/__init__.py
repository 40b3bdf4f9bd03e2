"""scikit-learn estimators for identity and for pose."""
