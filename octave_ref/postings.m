% Tell abusive postings from kind ones with naive Bayes. The six postings are the
% toy set of Peter Harrington's "Machine Learning in Action".
% To classify your own text, set sentences to a cell array of strings first.

if ~exist('sentences', 'var')
    sentences = {'love my dalmation', 'stupid garbage'};
end

postingList = {'my dog has flea problems help please', ...
               'maybe not take him to dog park stupid', ...
               'my dalmation is so cute I love him', ...
               'stop posting stupid worthless garbage', ...
               'mr licks ate my steak how to stop him', ...
               'quit buying worthless dog food stupid'};
classVec = [0 1 0 1 0 1];

vocabList = unique(regexp(strjoin(postingList, ' '), '\S+', 'match'));

trainMatrix = zeros(numel(postingList), numel(vocabList));
for i = 1:numel(postingList)
    trainMatrix(i, :) = setOfWords2Vec(vocabList, regexp(postingList{i}, '\S+', 'match'));
end
[p0V, p1V, pAb] = trainNB0(trainMatrix, classVec);

testMatrix = zeros(numel(sentences), numel(vocabList));
classes = zeros(numel(sentences), 1);
for i = 1:numel(sentences)
    testMatrix(i, :) = setOfWords2Vec(vocabList, regexp(sentences{i}, '\S+', 'match'));
    classes(i) = classifyNB(testMatrix(i, :), p0V, p1V, pAb);
    fprintf('%d  %s\n', classes(i), sentences{i});
end
