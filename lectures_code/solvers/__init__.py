"""What happens inside an SVM solver."""
