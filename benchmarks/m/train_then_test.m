function fraction_wrong = train_then_test()
%TRAIN_THEN_TEST Run the two scripts in one workspace.

train;
test;

end
