"""`fit_svm`: the methods of the solvers chapters, arranged for speed."""
