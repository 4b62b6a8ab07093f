% Filter spam with a linear support vector machine, in six parts.
% Training draws from rand, so seed it first to repeat a run: rand('twister', 1)

clear;

%% 1. Reduce a mail to the ids of its words
file_contents = readFile('emailSample1.txt');
word_indices = processEmail(file_contents);
fprintf('Word ids:%s\n', sprintf(' %d', word_indices));

%% 2. Turn the ids into features
features = emailFeatures(word_indices);
fprintf('%d of its %d features are 1.\n', nnz(features), numel(features));

%% 3. Train on the mails X with the labels y
load('spamTrain.mat');
C = 0.1;
model = svmTrain(X, y, C, @linearKernel);
p = svmPredict(model, X);
fprintf('Right on %.2f%% of the training mails.\n', 100 * mean(p == y));

%% 4. Test on the mails Xtest with the labels ytest
load('spamTest.mat');
p = svmPredict(model, Xtest);
fprintf('Right on %.2f%% of the test mails.\n', 100 * mean(p == ytest));

%% 5. List the words that weigh most towards spam
vocabList = getVocabList();
[weight, idx] = sort(model.w, 'descend');
fprintf('\nHeaviest words:\n');
for i = 1:15
    fprintf('%4d  %-15s %f\n', i, vocabList{idx(i)}, weight(i));
end

%% 6. Classify one more mail
filename = 'spamSample1.txt';
file_contents = readFile(filename);
word_indices = processEmail(file_contents);
x = emailFeatures(word_indices);
p = svmPredict(model, x);
verdicts = {'not spam', 'spam'};
fprintf('%s is %s.\n', filename, verdicts{p + 1});
clear verdicts;
